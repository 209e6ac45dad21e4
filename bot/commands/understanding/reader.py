"""Read a plain question: the steps in their order, and when to be unsure."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date

from bot.commands.understanding.details import THINGS, named_in, question_of
from bot.commands.understanding.follow_up import continued, has_pronoun, is_fragment, with_pronoun
from bot.commands.understanding.kinds import Guess, guesses
from bot.commands.understanding.question import Ask, Question, QuestionKind
from bot.commands.understanding.roles import TaggedSentence, with_roles
from bot.commands.understanding.tokens import TokenForm, spaced, tokenise
from bot.commands.understanding.weights import trained
from bot.model.catalogue import Catalogue
from bot.search import Index
from bot.text.words import FILLER_WORDS, split_words

_SURE = 0.35  # below this chance, the readings are offered and none is answered
_WORTH_OFFERING = 0.1
_MOST_READINGS = 3
_A_NAME = 0.75  # the likeness at which the whole text is a feature's name, whatever it looks like
_BEYOND_DOUBT = 0.9
_OF_A_LONE_PLACE = {
    TokenForm.MINOR: QuestionKind.FEATURES,
    TokenForm.UNRELEASED: QuestionKind.FEATURES,
    TokenForm.PATCH: QuestionKind.NOTES,
}
_PLACES = (TokenForm.MINOR, TokenForm.PATCH, TokenForm.UNRELEASED, TokenForm.PROVIDER, TokenForm.CLUSTER)


@dataclass(frozen=True, slots=True)
class Interpretation:
    questions: tuple[Question, ...] = ()  # the likeliest first; none if the text is only a feature's name
    sure: bool = True


@dataclass(frozen=True)
class QuestionReader:
    catalogue: Catalogue
    index: Index
    today: date
    clusters: Collection[str] = ()  # the names of the saved ones, in lower case

    def read(self, text: str, earlier: Callable[[], Question | None] = lambda: None) -> Interpretation:
        """`earlier` gives the conversation's last question, and is called only if the text leans on it."""
        sentence = self._sentence(text)
        last = earlier() if is_fragment(sentence) else None
        if last and (question := continued(last, named_in(sentence, last.kind, self.today), sentence)):
            return Interpretation((question,))
        likeliest = _possible(guesses(sentence, trained().kinds), sentence)
        if self._is_a_name(sentence, likeliest[0]):
            return Interpretation()
        if _is_more_likely_described(likeliest, sentence):
            likeliest = [Guess(QuestionKind.DESCRIBED, 1.0, Ask.ABOUT)]
        offered = [
            likeliest[0],
            *(each for each in likeliest[1:_MOST_READINGS] if each.chance >= _WORTH_OFFERING),
        ]
        questions = [
            question_of(sentence, each.kind, each.ask, self.catalogue, self.today) for each in offered
        ]
        last = earlier() if has_pronoun(sentence) else None
        if last and (filled := with_pronoun(questions[0], last, sentence)) is not questions[0]:
            return Interpretation((filled,))
        return Interpretation(tuple(questions), likeliest[0].chance >= _SURE)

    def read_as(self, kind: QuestionKind, text: str) -> Question:
        """A typed command as a question, for a follow-up to build on."""
        return question_of(self._sentence(text), kind, Ask.ABOUT, self.catalogue, self.today)

    def _sentence(self, text: str) -> TaggedSentence:
        weights, text = trained(), spaced(text)
        tokens = tokenise(text, self.catalogue, self.index, weights.vocabulary, self.clusters)
        return with_roles(text, tokens, self.index, weights.roles)

    def _is_a_name(self, sentence: TaggedSentence, guess: Guess) -> bool:
        """Whether the text has no question around it, and so gets what `feature` gives."""
        tokens = list(sentence.tokens)
        while tokens and (tokens[-1].form in _PLACES or tokens[-1].word in ("in", "on", "for", "at")):
            tokens.pop()
        if not tokens or any(token.version or token.form is TokenForm.CVE for token in tokens):
            return not sentence.tokens and sentence.text.isascii()
        is_all_subject = len(sentence.subject) >= len(tokens) and tokens[0].form not in THINGS
        if guess.kind is QuestionKind.NAME or (is_all_subject and guess.kind is QuestionKind.FEATURE):
            return True
        # A title can read like anything, as "Don't send the whole list" would.
        telling = [token for token in tokens if token.word not in FILLER_WORDS]
        if not telling or not all(self.index.names_with(token.text) for token in telling):
            return False
        whole = self.index.match(sentence.text[: tokens[-1].end])
        if guess.kind is QuestionKind.FEATURE and whole.features[:1] == sentence.match.features[:1]:
            return False
        return whole.sure and whole.likeness >= _A_NAME and (guess.chance < _BEYOND_DOUBT or len(telling) > 2)


def _is_more_likely_described(likeliest: list[Guess], sentence: TaggedSentence) -> bool:
    """A word or two of a description can find the wrong card, so only a whole name outweighs the doubt."""
    described = sum(guess.chance for guess in likeliest if guess.kind is QuestionKind.DESCRIBED)
    is_a_name = (
        sentence.match.sure
        and sentence.match.likeness >= _A_NAME
        and len(split_words(sentence.subject_text)) > 1
    )
    return likeliest[0].kind is QuestionKind.FEATURE and described >= 2 * _WORTH_OFFERING and not is_a_name


def _possible(guessed: list[Guess], sentence: TaggedSentence) -> list[Guess]:
    """Without the kinds that need something which the sentence does not name."""
    forms = {token.form for token in sentence.tokens}
    has_thing, has_version = not forms.isdisjoint(THINGS), any(token.version for token in sentence.tokens)
    if TokenForm.CVE in forms:
        return [Guess(QuestionKind.CVES, 1.0, Ask.ABOUT)]
    telling = [token for token in sentence.tokens if token.word not in ("and", "on", "in")]
    if len(telling) == 1 and telling[0].form in _PLACES:
        return [Guess(_OF_A_LONE_PLACE.get(telling[0].form, QuestionKind.VERSIONS), 1.0, Ask.ABOUT)]
    has_number = TokenForm.NUMBER in forms or (TokenForm.YEAR in forms and not sentence.sigs)
    needs = {
        QuestionKind.FEATURE: bool(sentence.subject) or has_thing or has_number or has_pronoun(sentence),
        QuestionKind.PRESENT: bool(sentence.subject) or has_thing or has_pronoun(sentence),
        QuestionKind.SAVE: has_version,
        QuestionKind.NAME: not forms <= set(_PLACES)
        and not any(token.version for token in sentence.tokens[:-2]),
    }
    kept = [guess for guess in guessed if needs.get(guess.kind, True)]
    # What was ruled out leaves its doubt behind: only half of its chance goes to the others.
    total = (1 + sum(guess.chance for guess in kept)) / 2
    return [guess._replace(chance=guess.chance / total) for guess in kept]
