"""Show the library's real source in a lesson."""

import inspect
from collections.abc import Callable
from textwrap import dedent

from IPython.display import Markdown


def show_source(*definitions: Callable[..., object]) -> Markdown:
    """The source of functions or classes, highlighted, each under the name of its file."""
    blocks = []
    for definition in map(inspect.unwrap, definitions):
        file = definition.__module__.replace(".", "/") + ".py"
        code = dedent(inspect.getsource(definition)).rstrip()
        blocks.append(f"```python\n# {file}\n{code}\n```")
    return Markdown("\n\n".join(blocks))
