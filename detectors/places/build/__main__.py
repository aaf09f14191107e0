"""Write places.zip and words.zip into the package's data folder."""

from detectors.places.build.index import write_index
from detectors.places.build.sources import gather
from detectors.places.build.words import write_words
from detectors.places.tables import DATA

if __name__ == "__main__":
    drafts = gather()
    write_index(DATA / "places.zip", drafts)
    write_words(DATA / "words.zip", drafts)
