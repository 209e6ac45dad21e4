"""What a KEP's README adds to its kep.yaml."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Readme:
    """Single terms only, never sentences, so that the bundled snapshot may carry them."""

    terms: tuple[str, ...] = ()  # the words that set this README apart, for search
    names: tuple[str, ...] = ()  # identifiers (API fields, kinds, gates), most used first
    keps: tuple[int, ...] = ()  # the other KEPs that it links to
    successors: tuple[int, ...] = ()  # the KEPs that it says replace it
