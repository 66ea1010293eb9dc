"""The colours of every figure: Okabe and Ito's palette, which colour-blind readers tell apart."""

BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
YELLOW = "#F0E442"
GREY = "#666666"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, "#000000", YELLOW)
# So that colour is not alone in telling curves and groups apart.
MARKERS = "os^DvPX*"
DASHES = (
    *("-", "--", "-.", ":"),
    *((0, (8, 2)), (0, (4, 1.5, 1, 1.5, 1, 1.5)), (0, (1, 4)), (0, (4, 5))),
)
HATCHES = ("", "///", "...", "xxx", "\\\\\\", "---", "oo", "|||")
STRIPES = "#000000B0"  # the ink of a hatch: white ones would fade in a dark theme
