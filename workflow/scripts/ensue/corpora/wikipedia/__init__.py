"""Wikipedia dumps, local or on a server."""

from ensue.corpora.wikipedia.reader import read
from ensue.corpora.wikipedia.releases import WIKIMEDIA, Release, find_release

__all__ = ["WIKIMEDIA", "Release", "find_release", "read"]
