"""The former name of `tagger`."""

from ensue.models.tagging.tagger import load_tagger, tag_stories, tag_test_set, train_tagger

__all__ = ["load_tagger", "tag_stories", "tag_test_set", "train_tagger"]
