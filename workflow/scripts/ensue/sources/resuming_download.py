from ensue.sources.client import ResumingDownload

__all__ = ["ResumingDownload"]
