"""The names of the audit's cues, as tables and settings have them."""

ENCODED, STACK, OVERLAP = "candidate encoded", "stack", "word overlap"
CONTEXT_FREE = ("length", "punctuation", "candidate alone", ENCODED)
# What a user may choose to neutralise.
CHOICES = (*CONTEXT_FREE, OVERLAP)
CUES = (*CONTEXT_FREE, STACK, OVERLAP)
NEUTRAL = "cue-neutral"
# Under `skip`, this leaves out the model behind ENCODED.
ENCODER_NAME = "audit-encoder"
