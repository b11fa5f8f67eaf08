"""Stand-ins for what is taken out of the text. They are Unicode noncharacters, so no page needs them."""

UNKNOWN_TEMPLATE = "\ufdd0"
# A page numbers its unknown templates in a private plane, so that a lost sentence can name its own.
FIRST_NUMBERED, LAST_NUMBERED = 0x100000, 0x10FFFD
UNKNOWN_TEMPLATES = f"{UNKNOWN_TEMPLATE}{chr(FIRST_NUMBERED)}-{chr(LAST_NUMBERED)}"
FORMULA = "\ufdd1"
MARKUP = "\ufdd2"
# A pronunciation or the like: a sentence is whole without it only if it stood in brackets.
ASIDE = "\ufdd3"
# Lost text inside a sentence, an illustration anywhere else.
IMAGE = "\ufdd4"
# Ends the paragraph without changing what kind of line it stands in.
BREAK = "\ufdd5"
# A footnote or the like. It keeps the apostrophes on its two sides from being read as one run.
NOTHING = "\ufdd6"

HOLES = UNKNOWN_TEMPLATE + FORMULA + MARKUP + ASIDE + IMAGE
