"""Reasons for a correction that stages in several modules share."""

WORDS = "it finds the words of every script, such as Chinese, Thai and Hindi"
CODE_PAGE = "it reads a file in the code page of its language"
INTERVALS = "intervals and tests include seeds and templates, and take a group of items as one unit"
GATED = "it shows a gated story's id in the place of its text"
LATEX = "its LaTeX fits a two-column page"
GROUPS = "it tells better which items belong together"
