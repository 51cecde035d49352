"""All that `l2s-teach parse` trains, in one object that can be saved and used again.

model = train_model(english, target, trees)
save_model(model, "mine.npz")
parsed = load_model("mine.npz", ParsingModel).parse(target[0])
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from unicodedata import normalize

import numpy as np

from l2s_teach.corpus import NO_TAG, RELATIONS, Sentence, check_trees
from l2s_teach.corpus.conllu import read_sentence
from l2s_teach.corpus.guesses import with_guess_comment
from l2s_teach.corpus.words import is_punctuation, text_hash, word_hash, word_hashes
from l2s_teach.linear import Ints
from l2s_teach.ordering.decoding import check_bias
from l2s_teach.saving import savable
from l2s_teach.tasks import Tagger, train_tagger
from l2s_teach.transfer.few_trees import PASSES, adapt, corrected_grammar, tagger_accuracy
from l2s_teach.transfer.grammar import foreign_relations
from l2s_teach.transfer.invention import fit_grammar
from l2s_teach.transfer.mobile import reorder_treebank
from l2s_teach.transfer.pipeline import LabelledParser, parse_in_order, train_source_parser
from l2s_teach.transfer.reorderers import Reorderer, make_reorderer


@savable
@dataclass(frozen=True, repr=False)
class ParsingModel:
    """Tag, reorder, parse and label. It keeps no text, only hashes of sentences and of words."""

    parser: LabelledParser
    reorderer: Reorderer
    settings: str  # how it was trained, in words
    grammar: dict[str, float] | None  # the source's new word order, if it was given one
    tagger: Tagger | None  # if there were trees of the target language
    tag_accuracy: float | None  # cross-validated, in percent, if there were two trees or more
    seen: Ints  # the hash of each sentence that it was trained on
    own_trees: dict[int, tuple]  # a sentence's hash -> the tags, heads and labels that you gave it
    own_words: tuple[int, ...] = ()  # the hashes of their words, which show how to split plain text

    def has_seen(self, sentence: Sentence | str) -> bool:
        """Whether it was trained on this sentence. A score on it would be too good."""
        return any(key in self.seen for key in self._hashes(self._as_sentence(sentence)))

    def tag(self, sentence: Sentence | str) -> Sentence:
        """The sentence with a tag for each word that had none."""
        return _with_all_tags(self._as_sentence(sentence), self.tagger, self.own_words)

    def parse(self, sentence: Sentence | str, order: Sequence[int] | None = None) -> Sentence:
        """The sentence under its tree, which is the user's own if it was given for training.

        A string is one sentence: "Il dort." or "Il/PRON dort/VERB". The parser reads the words in
        `order`, which is the reorderer's by default. A guessed tree gets a comment that says so.
        """
        sentence = self._as_sentence(sentence)
        own = next(filter(None, map(self.own_trees.get, self._hashes(sentence))), None)
        tagged = replace(sentence, tags=own[0]) if own else self.tag(sentence)
        order = self.reorderer.order(tagged.without_tree()) if order is None else order
        standard = _standard(tagged, self.own_words)
        if own:
            tree = standard.with_tree(*own[1:])
            parsed, guessed = self._with_all_labels(tree, order), "_" in tree.relations
        else:
            parsed, guessed = parse_in_order(self.parser, standard, order), True
        return with_guess_comment(replace(parsed, words=sentence.words), guessed)

    def _with_all_labels(self, tree: Sentence, order: Sequence[int]) -> Sentence:
        """The labeller names the arcs that have no label. It reads the words in `order`."""
        if "_" not in tree.relations:
            return tree
        guesses = dict(zip(order, self.parser.labeller.label(tree.reordered(order)).relations))
        labels = enumerate(tree.labels or tree.relations)
        return replace(tree, labels=tuple(guesses[k] if old == "_" else old for k, old in labels))

    def _hashes(self, sentence: Sentence) -> tuple[int, int]:
        """Its hash in standard spelling, and as typed, which is what a model of 0.3.0 holds."""
        return sentence_hash(_standard(sentence, self.own_words)), sentence_hash(sentence)

    def _as_sentence(self, sentence: Sentence | str) -> Sentence:
        if isinstance(sentence, str):
            return read_sentence(sentence, self.own_words)
        if not isinstance(sentence, Sentence):
            raise TypeError(
                f"Give one sentence, as a string or a Sentence, not {type(sentence).__name__}."
                ' Join a list of words with " ".join(words), and loop over a list of sentences.'
            )
        if not sentence.words:
            raise ValueError("The sentence has no words.")
        return sentence


def train_model(
    source: Sequence[Sentence],
    target: Sequence[Sentence],
    trees: Sequence[Sentence] = (),
    parser: str = "graph",
    reorder: str = "source",
    bias: float = 0.0,
    seed: int = 0,
) -> ParsingModel:
    """Learn from the source's trees, the target's tags, and any `trees` of the target language.

    `parser` is one of PARSERS. `reorder` is one of REORDERERS, or "source" to put the source in
    the target's word order. With `trees`, the target may be untagged.
    """
    for name, sentences in (("source", source), ("target", target), ("trees", trees)):
        _check_sentences(name, sentences)
    check_bias(bias)
    check_trees(trees)
    if bias and reorder in ("source", "none"):
        raise ValueError("A bias needs the target to be reordered, for example by swaps or itg.")
    if foreign := foreign_relations(trees, [*RELATIONS, *foreign_relations(source)]):
        raise ValueError(
            f"Your trees have relations that the source lacks: {', '.join(foreign[:10])}. Use those"
            " of Universal Dependencies, version 2, or a source in your own scheme."
        )
    words = word_hashes(trees)
    trees = [_standard(tree, words) for tree in trees]
    tagger = train_tagger(trees, PASSES, seed=seed) if trees else None
    text = [_with_all_tags(sentence.without_tree(), tagger, words) for sentence in target]
    seen = np.array([sentence_hash(_standard(s, words)) for s in [*source, *trees]], np.int64)

    if reorder == "source":
        grammar = corrected_grammar(fit_grammar(source, text, seed), trees)
        source, reorderer = reorder_treebank(source, grammar, seed), Reorderer("none")
    else:
        grammar, reorderer = None, make_reorderer(reorder, source, text, seed=seed, bias=bias)
    trained, accuracy = train_source_parser(parser, source, seed), tagger_accuracy(trees, seed)
    if trees:
        trained = adapt(trained, [tree.reordered(reorderer.order(tree)) for tree in trees], seed)
    settings = f"Parser: {parser}, reordering: {reorder}" + (f", bias: {bias:g}" if bias else "")
    own = {sentence_hash(tree): (tree.tags, tree.heads, tree.labels) for tree in trees}
    return ParsingModel(trained, reorderer, settings, grammar, tagger, accuracy, seen, own, words)


def _check_sentences(name: str, sentences: Sequence[Sentence]) -> None:
    is_one = isinstance(sentences, (str, PathLike, Sentence))
    if is_one or not all(isinstance(sentence, Sentence) for sentence in sentences):
        raise TypeError(f"`{name}` must be a list of Sentence, such as read_conllu(path) returns.")
    if not all(sentence.words for sentence in sentences):
        raise ValueError(f"A sentence in `{name}` has no words.")
    if name == "source" and not sentences:
        raise ValueError("`source` has no sentences, so there is nothing to learn from.")


def sentence_hash(sentence: Sentence) -> int:
    """A hash of the words. Where a treebank has blanked its words to _, their tags stand in."""
    pairs = zip(sentence.words, sentence.tags)
    return text_hash("\t".join(tag if word == "_" else word for word, tag in pairs))


def _standard(sentence: Sentence, own_words: Sequence[int]) -> Sentence:
    """One spelling for what can be typed in two ways: é as one character, and ’ as '.

    A model of 0.3.0 has no `own_words`. It learned the two apostrophes apart, so it gets both.
    """
    apostrophe = "'" if own_words else "’"
    words = tuple([normalize("NFC", word).replace("’", apostrophe) for word in sentence.words])
    return sentence if words == sentence.words else replace(sentence, words=words)


def _with_all_tags(sentence: Sentence, tagger: Tagger | None, own_words: Sequence[int]) -> Sentence:
    """The tagger fills the gaps. But a punctuation mark that it has never seen is PUNCT."""
    if NO_TAG not in sentence.tags:
        return sentence
    if tagger is None:
        raise ValueError(
            "Some words have no tag, and a model learns to tag only from your own trees. Train it"
            ' with `trees`, or give the tags: "Il/PRON dort/VERB".'
        )
    tags, words = [], _standard(sentence, own_words).words
    for word, tag, guess in zip(words, sentence.tags, tagger.tag(words)):
        is_new_mark = is_punctuation(word) and word_hash(word) not in own_words
        tags.append(tag if tag != NO_TAG else "PUNCT" if is_new_mark else guess)
    return replace(sentence, tags=tuple(tags))
