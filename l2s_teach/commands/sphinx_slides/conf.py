"""Sphinx's settings for the lecture slides. `lectures.py` fills the decks in and runs the build."""

from importlib.resources import files

project = "Learning to search"
extensions = ["myst_parser", "sphinx_revealjs"]

myst_enable_extensions = ["attrs_block", "dollarmath"]
smartquotes = False
highlight_language = "none"
suppress_warnings = ["toc.not_included"]  # each deck stands alone
html_copy_source = html_use_index = False

revealjs_style_theme = "slides.css"
revealjs_notes_from_comments = True  # a line that starts with % is a speaker's note
revealjs_script_files = ["slides.js"]
revealjs_script_plugins = [{"name": "RevealNotes", "src": "revealjs/plugin/notes/notes.js"}]
revealjs_script_conf = {
    "width": 1280,
    "height": 720,
    "margin": 0,
    "maxScale": 4,
    "center": False,
    "controls": False,
    "display": "flex",
    "hash": True,
    "slideNumber": "c",
    "transition": "none",
    "totalTime": 45 * 60,  # the speaker's view says whether the talk is ahead or behind
    "pdfMaxPagesPerSlide": 1,
    "pdfSeparateFragments": False,
}

# The folder has its own copy of this one file of MathJax, so it works alone and offline.
mathjax_path = "tex-svg-full.js"
mathjax3_config = {"options": {"enableMenu": False}}  # the menu would load more files
revealjs_static_path = [
    "static",
    str(files("sphinx-mathjax-offline") / "static/mathjax" / mathjax_path),
]
# What the slides do not use of reveal.js
exclude_patterns = ["**.map", "**.esm.js", "**.eot", "**.ttf", "revealjs/css", "**/highlight"]
exclude_patterns += ["revealjs/dist/theme/*.css", "**/league-gothic", "revealjs/plugin/ma*"]
