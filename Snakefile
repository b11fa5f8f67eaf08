include: "workflow/Snakefile"


# An included file's default target does not carry over.
set_default_target("all")
