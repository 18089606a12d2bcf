"""Some automorphisms of a graph, by backtracking. A search that misses one only takes longer."""

from collections.abc import Iterator, Sequence

from sprague.core.digits import places_in

# About so many vertices are looked at, in all.
_MOST_STEPS = 300_000


def automorphisms(neighbours: Sequence[int]) -> Iterator[list[int]]:
    """Yield the image of each vertex. A vertex's `neighbours` are a bitmask."""
    colours = _colours(neighbours)
    alike = dict.fromkeys(colours, 0)
    for vertex, colour in enumerate(colours):
        alike[colour] |= 1 << vertex
    # For each vertex, the images that it may still get; and the vertices that are yet to get one.
    stack = [([alike[colour] for colour in colours], list(range(len(neighbours))))]
    steps = 0
    while stack and steps < _MOST_STEPS:
        possible, waiting = stack.pop()
        if not waiting:
            yield [images.bit_length() - 1 for images in possible]
            continue
        vertex = min(waiting, key=lambda own: possible[own].bit_count())
        if not possible[vertex]:
            continue
        image = possible[vertex].bit_length() - 1
        if others := possible[vertex] ^ 1 << image:
            stack.append(([*possible[:vertex], others, *possible[vertex + 1 :]], waiting))
        rest, narrowed = [own for own in waiting if own != vertex], list(possible)
        near, far = neighbours[image], ~(neighbours[image] | 1 << image)
        for other in rest:
            narrowed[other] &= near if neighbours[vertex] >> other & 1 else far
        narrowed[vertex] = 1 << image
        stack.append((narrowed, rest))
        steps += len(waiting)


def _colours(neighbours: Sequence[int]) -> list[int]:
    """Equal for vertices that an automorphism exchanges."""
    colours = [near.bit_count() for near in neighbours]
    return [hash(tuple(sorted(colours[other] for other in places_in(near)))) for near in neighbours]
