"""The models, stages and vocabulary that the next release is pinned to."""

from ibid.catalog.manifest import Config
from ibid.catalog.releases import Release
from ibid.index.chunks import CHUNKER_VERSION
from ibid.meaning.interpreting import MEANING_VERSION
from ibid.meaning.vocabulary import OWN_FILES, Vocabulary, load_vocabulary
from ibid.models.profiles import BUILT_IN, Profile, is_defined_as, profile_named
from ibid.settings import Settings
from ibid.store.home import Home
from ibid.text.terms import ANALYSER_VERSION


def config_after(active: Release | None, home: Home, settings: Settings) -> Config:
    """A release keeps its predecessor's models and vocabulary."""
    if not active:
        return renewed(None, home, profile_named(settings.profile, settings))
    config = active.config
    if config.meaning != MEANING_VERSION:  # which of the rules it depends on may have changed too
        config = config.but(labels=Vocabulary.model_validate_json(home.blobs.read(config.vocabulary)).labels_hash)
    return config.but(chunker=CHUNKER_VERSION, analyser=ANALYSER_VERSION, meaning=MEANING_VERSION)


def renewed(active: Release | None, home: Home, profile: Profile) -> Config:
    vocabulary = vocabulary_today(active, home)
    return Config(
        profile=profile,
        chunker=CHUNKER_VERSION,
        analyser=ANALYSER_VERSION,
        meaning=MEANING_VERSION,
        labels=vocabulary.labels_hash,
        vocabulary=home.blobs.put(vocabulary.model_dump_json().encode()),
    )


def newly_set_profile(active: Release, settings: Settings) -> str | None:
    """The profile that the settings ask for, if its models or weights are not the release's, whatever its name."""
    used, is_named = active.config.profile, "profile" in settings.model_fields_set
    name = settings.profile if is_named else used.name
    if name not in settings.profiles and not (is_named and name in BUILT_IN):
        return name if name != used.name else None
    return None if is_defined_as(name, settings, used) else name


def vocabulary_today(active: Release | None, home: Home) -> Vocabulary:
    """A folder that has only joined the base lacks its glossary and labels, and must not drop them."""
    has_own = any((home.folder / name).exists() for name in OWN_FILES)
    if active and home.joined and not has_own:
        return Vocabulary.model_validate_json(home.blobs.read(active.config.vocabulary))
    return load_vocabulary(home.folder)
