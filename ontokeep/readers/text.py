"""Text and Markdown, which a language model turns into records later."""

from ontokeep.model.records import Document
from ontokeep.readers.drafts import Reading
from ontokeep.readers.files import ForeignFileError, InputFile

NAME = "text"
_MARKDOWN = (".md", ".markdown")


def is_prose(file: InputFile) -> bool:
    return file.path.suffix.lower() in (".txt", *_MARKDOWN)


def detect(file: InputFile, reading: Reading) -> bool:
    return reading.options.text and is_prose(file)


def read(file: InputFile, reading: Reading) -> None:
    if not (content := file.text()).strip():
        raise ForeignFileError("the file is empty", file=file.path)
    reading.batch.documents.append(Document(file.name, content, file.path.suffix.lower() in _MARKDOWN))
