"""The headers of the workbook that the item audit writes for a dataset's writers, and reads back."""

PROBLEMS, WRITER, ANSWER = "Problems", "Writer", "Right ending"
ID, SPLIT, PLACE = "Ensue id", "Ensue split", "Ensue place"
# Each of these is followed by a number, from 1.
CONTEXT, ENDING, FOLLOWING = "Context ", "Ending ", "Following "
