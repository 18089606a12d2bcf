import concurrent.futures
import signal
import time

import psutil
import pytest
from exploring import RULE, exploring

import sprague as sg
from sprague.catalogue.index import CATALOGUE


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    path = tmp_path_factory.mktemp("explored") / "rule.py"
    path.write_text(RULE)
    with exploring(path, 4, 5, "--param", "k=3") as running:
        yield running


def test_only_the_page_that_was_opened_is_answered(server):
    assert server.address.startswith("http://127.0.0.1:")
    page, token = f"/?{server.query}", server.query.partition("=")[2]
    assert server.request(page, Origin=f"http://{server.host}")[0] == 200
    assert server.request(f"/{token}/app.js")[0] == 200
    for path in ("/", "/?token=", "/?token=%C3%A9", f"{page}0", "/app.js", "/api/opening"):
        assert server.request(path)[0] == 403
    assert server.request("/api/describe", "{}")[0] == 403
    assert server.request(page, Host="sprague.example")[0] == 403
    for origin in ("http://sprague.example", "null", "http://127.0.0.1:1"):
        assert server.request(f"/api/describe?{server.query}", "{}", Origin=origin)[0] == 403
    assert server.request(f"/{token}/../server.py")[0] == 404
    assert server.request(f"/api/describe?{server.query}", "[1")[0] == 400


def test_the_page_can_name_no_file_and_send_no_code(server, tmp_path):
    mark, rule, graph = tmp_path / "ran", tmp_path / "other.py", tmp_path / "secret.txt"
    rule.write_text(f"open({str(mark)!r}, 'w')")
    graph.write_text("0 hidden\n")
    for spec in (rule, f"subtraction:{rule}", graph, f"graph:{graph}", f" GRAPH:{graph}"):
        assert "cannot name a file" in server.ask("describe", game={"spec": str(spec)})["error"]
    for spec in ("hackenbush", "cram"):
        reply = server.ask("play", game={"spec": spec}, start=str(graph))
        assert "cannot name a file" in reply["error"]
    for params in ({"label": "'x'"}, {"k": "'x'"}, {"k": "__import__('os')"}):
        assert "error" in server.ask("describe", game={"params": params})
    coded = {"spec": "0.77", "params": {"code": str(rule)}}
    code = f"open({str(mark)!r}, 'w')"
    assert "error" in server.ask("predict", guess=code, shape=[2, 2])
    assert "error" in server.ask("play", start=code)
    assert "whole numbers" in server.ask("table", shape=[-1])["error"]
    assert "cannot name a file" in server.ask("describe", game=coded)["error"]
    assert not mark.exists()


def test_tables_are_the_librarys(server):
    assert server.ask("describe")["start"] == "4 5"
    assert server.ask("table", shape=[5, 1]) == [0, 1, 2, 3, 0]
    assert server.ask("table", game={"params": {"k": "1"}}, shape=[5, 1]) == [0, 1, 0, 1, 0]
    sliced = server.ask(
        "table", game={"spec": "number"}, like="1 1 1", scope="3", shape=[3, 4], slice=[2]
    )
    assert sliced == sg.load("number").table((3, 4, 3))[..., 2].ravel().tolist()
    misere = {"spec": "nim", "misere": True}
    assert server.ask("table", game=misere, like="1", scope="1", shape=[3]) == [1, 0, 1]


def test_every_game_of_the_catalogue_opens_and_plays(server):
    for entry in CATALOGUE.values():
        if not entry.is_file:
            game = {"spec": f"{entry.name}:{entry.small_argument}".rstrip(":")}
            start = server.ask("describe", game=game)["start"]
            match = server.ask(
                "play", game=game, like=start, mover="Sprague", how="!", advice="why"
            )
            assert match["why"]["outcome"] == "P", entry.name


def test_a_new_request_cancels_a_stale_one_and_ctrl_c_ends_everything(tmp_path):
    started = tmp_path / "started"
    (tmp_path / "rule.py").write_text(
        f"import os\ndef rule(n):\n    if n == 77:\n        open({str(started)!r}, 'w').close()\n"
        "        sum(range(10**15))\n    if n == 66:\n        os._exit(3)\n"
        "    return [n - 1] * (n > 0)\n"
    )

    def stuck(server, pool):
        started.unlink(missing_ok=True)
        reply = pool.submit(server.ask, "cell", index=[77])
        while not started.exists():
            assert not reply.done(), reply.result()
            time.sleep(0.01)
        return reply

    with (
        concurrent.futures.ThreadPoolExecutor() as pool,
        exploring(tmp_path / "rule.py", 5, "--seconds", 600) as server,
    ):
        stale = stuck(server, pool)
        assert server.ask("cell", index=[3])["value"] == "1"
        assert stale.result()["stale"]
        assert "exited with status 3" in server.ask("cell", index=[66])["error"]
        stuck(server, pool)
        children = psutil.Process(server.process.pid).children()
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 130
        assert children
        assert not psutil.wait_procs(children, timeout=60)[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["wytoff"], "Did you mean"), (["absent.py"], "there is no file"), (["nim", "x"], "'x'")],
)
def test_bad_input_is_refused_before_the_server_starts(sprague, arguments, message):
    result = sprague("explore", *arguments, "--no-browser")
    assert (result.status, result.out) == (2, "")
    assert message in result.err
