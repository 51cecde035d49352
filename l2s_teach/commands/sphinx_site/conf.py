"""Sphinx's settings for the course site. `pages.py` gathers the pages and runs the build.

It also sets `project` and `html_title`, to the course's title.
"""

from importlib.metadata import version as installed_version
from importlib.resources import files

release = installed_version("l2s-teach")
extensions = ["myst_nb", "sphinx.ext.githubpages"]

nb_execution_mode = "off"  # the pages show the outputs that are saved in the notebooks
nb_render_markdown_format = "myst"
myst_enable_extensions = ["dollarmath", "strikethrough"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
smartquotes = False  # it would turn --option into a dash
highlight_language = "none"
suppress_warnings = ["myst.header", "misc.highlighting_failure"]

html_theme = "sphinx_book_theme"
html_theme_options = {
    "home_page_in_toc": True,
    "navbar_persistent": [],  # the side bar already has a search button
    "use_download_button": False,
    "use_fullscreen_button": False,
    "footer_content_items": [],
    "extra_footer": f"l2s-teach {release}, under the MIT licence. Made with Sphinx and MathJax.",
}
html_copy_source = html_use_index = html_show_copyright = False
html_css_files = ["course.css"]
html_js_files = ["course.js"]

# This one file of MathJax has every TeX command, and draws with no font files: it works offline.
mathjax_path = "tex-svg-full.js"
mathjax3_config = {"options": {"enableMenu": False}}  # the menu would load more files
html_static_path = [
    "static",
    str(files("sphinx-mathjax-offline") / "static/mathjax" / mathjax_path),
]
