"""Reading a corpus in one call, for the readers' tests."""

from zipfile import ZipFile

from ensue.corpora.reading import Reading
from ensue.corpora.segmentation import Segmenter


def read(format, source, language="en", **options):
    """Return each document's runs by id, and the drops."""
    reading = Reading(Segmenter(language), options=options)
    documents = list(format.read(source, reading))
    runs = {document.id: [list(run) for run in document.runs] for document in documents}
    assert len(runs) == len(documents)
    return runs, dict(reading.drops)


def sentences(runs_by_id):
    return [sentence for runs in runs_by_id.values() for run in runs for sentence in run]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write_zip(path, files):
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path
