"""The settings of entity resolution and of the embedding model."""

from pydantic import Field, model_validator

from ontokeep.model.validation import Strict

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


class ResolutionSettings(Strict):
    """When two names are one thing."""

    merge_threshold: float = Field(default=0.8, gt=0, le=1)
    """Clusters whose evidence scores at least this merge."""
    review_threshold: float = Field(default=0.2, gt=0, le=1)
    """Clusters that score at least this, and do not merge, go to review."""
    embedding_budget: int = Field(default=1500, ge=0)
    """The most described things that resolution embeds in one run. The likeliest pairs go first, and the run warns when
    the budget ends. At 0 it loads no model."""
    aliases: tuple[tuple[str, ...], ...] = ()
    """Groups of names known to be one thing, such as `[["Big Blue", "IBM"]]`. Conflicting types still block."""
    distinct: tuple[tuple[str, ...], ...] = ()
    """Groups of names known to differ: no two names of a group ever share an entity."""

    @model_validator(mode="after")
    def _review_lies_below_merge(self) -> "ResolutionSettings":
        if self.review_threshold > self.merge_threshold:
            raise ValueError("review_threshold must not be above merge_threshold")
        return self


class EmbeddingSettings(Strict):
    """The model that turns text into vectors."""

    enabled: bool = True
    """When false, no model is loaded. Fewer described things then merge, and definitions part namesakes only where they
    name common occupations."""
    model: str = DEFAULT_MODEL
    """The default runs on ONNX Runtime, and is downloaded on first use. Any other name or folder needs the
    `sentence-transformers` extra. For mixed languages, use
    `sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2`: a foreign type name then folds into the one English
    type within a cosine of 0.9. The weights are fitted to the default."""
    device: str = "cpu"
    """Where the model runs. Anything but `cpu`, such as `cuda`, needs the `sentence-transformers` extra."""
    top_up: int = Field(default=500, ge=0)
    """The most entities that one search embeds, to bring the vector index up to date."""
