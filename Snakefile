include: "workflow/Snakefile"


# An included file's default target does not carry over.
if not IS_MODULE:
    workflow.default_target = "all"
