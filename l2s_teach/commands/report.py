"""The lines that `l2s-teach parse` prints."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isnan

from l2s_teach.corpus import NO_TAG, TAGS, ConlluError, Sentence, attachment_scores
from l2s_teach.corpus.guesses import GUESS, is_guess
from l2s_teach.ordering import word_limit
from l2s_teach.transfer import ParsingModel, Reorderer, describe_grammar


def count(number: int, noun: str) -> str:
    """For example "1 word" or "1,200 words"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def size(sentences: Sequence[Sentence]) -> str:
    """How many sentences and words."""
    return f"{count(len(sentences), 'sentence')}, {count(sum(map(len, sentences)), 'word')}"


def about(model: ParsingModel, target: Sequence[Sentence]) -> Iterator[str]:
    """How the model was trained, and how far its word order and its tags can be trusted."""
    yield model.settings
    if model.grammar is not None:
        description = describe_grammar(model.grammar) or "nothing in the source can move"
        clues = "the tags and your trees" if model.own_trees else "the tags"
        yield f"Word order, guessed from {clues}: {description}."
    if untagged := [w for s in target for w, tag in zip(s.words, s.tags) if tag == NO_TAG]:
        trust = "One tree is too few to measure it, so expect many wrong tags"
        if model.tag_accuracy is not None:
            trust = f"Its cross-validated accuracy is {model.tag_accuracy:.1f}%"
        yield f"Tagged {count(len(untagged), 'word')} with a tagger trained on your trees. {trust}."


def moves(
    reorderer: Reorderer, target: Sequence[Sentence], orders: Sequence[list[int]]
) -> Iterator[str]:
    """What the reordering of the target did."""
    if moved := sum(order != sorted(order) for order in orders):
        yield f"Words moved in {moved:,} of {count(len(target), 'sentence')}"
    elif reorderer.space != "none":
        yield "No word was moved"
    if skipped := sum(map(reorderer.too_long, target)):
        limit = word_limit(reorderer.space, len(TAGS))
        yield f"Not reordered: {count(skipped, 'sentence')} of more than {limit} words"


def unusable_trees(heading: str, faults: Sequence[ConlluError]) -> str:
    """How many sentences came with heads that cannot be used, and why the first did."""
    _, line, cause = faults[0].args
    which = "line" if len(faults) == 1 else "the first at line"
    sentences = count(len(faults), "sentence")
    return f"{heading}: {sentences} with no usable tree ({which} {line}: {cause})"


def guessed_trees(heading: str, number: int) -> str:
    """How many trees are earlier guesses, and how to say that one of them is right."""
    return (
        f"{heading}: {count(number, 'tree')} that l2s-teach guessed and nobody has changed."
        f' If you have checked one, delete its line "{GUESS} ...".'
    )


def results(
    model: ParsingModel, target: Sequence[Sentence], parsed: Sequence[Sentence]
) -> Iterator[str]:
    """The scores, on the sentences that came with a person's tree and were not trained on."""
    with_trees = [(old, new) for old, new in zip(target, parsed) if old.heads and not is_guess(old)]
    if guesses := sum(map(is_guess, target)):
        yield guessed_trees("Not scored", guesses)
    pairs = [(gold, guess) for gold, guess in with_trees if not model.has_seen(gold)]
    if seen := len(with_trees) - len(pairs):
        yield f"Not scored: {count(seen, 'sentence')} that the parser was trained on"
    if not with_trees and not guesses:
        yield "No scores: the target has no trees"
    elif pairs:
        yield scores([(_punctuation_tagged(gold), guess) for gold, guess in pairs], len(target))
        if not model.own_trees:
            trees = count(len(pairs), "finished tree")
            yield f"The target holds {trees}. With --trees, the parser would learn from them."


def _punctuation_tagged(tree: Sentence) -> Sentence:
    """In a tree without tags, punctuation is known by its relation."""
    pairs = zip(tree.tags, tree.relations)
    return replace(tree, tags=tuple("PUNCT" if p == (NO_TAG, "punct") else p[0] for p in pairs))


def scores(pairs: Sequence[tuple[Sentence, Sentence]], sentences: int) -> str:
    """The attachment scores of pairs (gold, guess). `sentences` is the size of the whole target."""
    if all(tag == "PUNCT" for gold, _ in pairs for tag in gold.tags):
        return "No scores: the target has no trees beyond punctuation"
    uas, las = attachment_scores([gold for gold, _ in pairs], [guess for _, guess in pairs])
    figures, notes = f"UAS {uas:.2f}", ["without punctuation"]
    if len(pairs) < sentences:
        notes.append(f"on {count(len(pairs), 'sentence')} with a tree")
    if isnan(las):
        notes.append("labels not scored because some DEPREL are missing")
    else:
        figures += f"  LAS {las:.2f}"
    return f"{figures}  ({', '.join(notes)})"


def first_trees(parsed: Sequence[Sentence]) -> Iterator[str]:
    """Up to three sentences, each followed by its tree. We stop once 30 words are shown."""
    shown = 0
    for sentence in parsed[:3]:
        if shown < 30:
            yield from ["", _printable(" ".join(sentence.words)), *outline(sentence)]
            shown += len(sentence)


def outline(sentence: Sentence) -> Iterator[str]:
    """A tree as text: each word is indented under its head, with its position and its relation."""
    heads = sentence.heads or ()
    stack = [(heads.index(0) + 1, 1)]
    while stack:
        word, depth = stack.pop()
        form, relation = _printable(sentence.words[word - 1]), sentence.relations[word - 1]
        yield f"{'  ' * depth}{relation}: {form} ({word})"
        stack += [(i, depth + 1) for i in range(len(heads), 0, -1) if heads[i - 1] == word]


def _printable(text: str) -> str:
    """A file's control characters must not reach the terminal."""
    return text.translate(dict.fromkeys([*range(32), *range(127, 160)], "\ufffd"))
