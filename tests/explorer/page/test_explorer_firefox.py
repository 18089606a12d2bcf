"""The page in Firefox, which is driven by its own WebDriver BiDi."""

import contextlib
import itertools
import json
import shutil
import subprocess
import time

import pytest
from websockets.sync.client import connect

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="no Firefox is on PATH")
# With no look-up of names, its own services stay on this machine.
OFFLINE = 'user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);'


class Tab:
    def __init__(self, socket):
        self.socket, self.ids = socket, itertools.count()
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        reply = json.loads(self.socket.recv(timeout=60))
        assert reply["type"] == "success", reply
        return reply["result"]

    def once(self, expression):
        """The value of the expression, as soon as it is true."""
        for _ in range(600):
            target = {"context": self.context}
            found = self.call(
                "script.evaluate", expression=expression, target=target, awaitPromise=False
            )
            if found.get("result", {}).get("value"):
                return found["result"]
            time.sleep(0.1)
        pytest.fail(f"never true: {expression}")

    def shows(self, part, text):
        return self.once(f"document.getElementById('{part}').innerText.includes({text!r})")["value"]

    def click(self, selector):
        node = f"document.querySelector({selector!r})"
        self.once(f"{node}.scrollIntoView() ?? true")
        origin = {"type": "element", "element": {"sharedId": self.once(node)["sharedId"]}}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        actions = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *presses]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self.call("input.performActions", context=self.context, actions=[mouse])


@pytest.fixture
def tab(tmp_path):
    (tmp_path / "user.js").write_text(OFFLINE)
    command = [FIREFOX, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with contextlib.ExitStack() as stack:
        process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        stack.callback(process.terminate)
        address = next(line for line in process.stderr if "BiDi listening" in line).split()[-1]
        yield Tab(stack.enter_context(connect(f"{address}/session", proxy=None)))


def test_the_table_the_law_and_play(tab, catalogue):
    address = f"{catalogue}#game=wythoff&from=3+0"
    tab.call("browsingContext.navigate", context=tab.context, url=address, wait="complete")
    assert tab.shows("found", "floor(abs(a - b) * phi)")
    tab.click("#canvas[data-shape*=',']")
    assert tab.shows("selection", "The player to move")
    tab.click("[aria-label='take 3 from pile 1']")
    assert tab.shows("turn", "You made the last move, and won.")
