"""Answers to the exercises of lesson 19, written and labelled by language models."""

from collections import Counter

import numpy as np

from l2s_teach.search import EXPERT, Policy, collect
from l2s_teach.tasks import Lemmatise, Reading


def right_19_1_by_the_experts_roll_outs(right, price):
    guesses = ["Czech" if ok else "Polish" for ok in right]
    task = Reading(["word"] * len(right), "Czech", guesses, [1] * len(right), price)
    return collect([task], EXPERT, EXPERT)[0].costs


def right_19_1_first_right_guess(right, price):
    wait = right.index(True, 1) if any(right[1:]) else float("inf")
    gap = min(price * wait, 1 + price) - (0 if right[0] else 1)
    return [max(gap, 0), max(-gap, 0)]


def relative(read, answer):
    return read - min(read, answer), answer - min(read, answer)


def wrong_19_1_losses(right, price):
    losses = 1 - np.array(right) + price * np.arange(len(right))
    return losses[1:].min(), losses[0]


def wrong_19_1_one_more_word(right, price):
    return relative(price + 1 - right[1], 1 - right[0])


def wrong_19_1_next_word_is_free(right, price):
    return relative(min(1 - ok + k * price for k, ok in enumerate(right[1:])), 1 - right[0])


def wrong_19_1_always_waits_for_a_right_guess(right, price):
    read = price * right.index(True, 1) if any(right[1:]) else 1 + price
    return relative(read, 1 - right[0])


def wrong_19_1_answer_first(right, price):
    return right_19_1_first_right_guess(right, price)[::-1]


def right_19_2_counter(costs):
    votes = Counter(k for row in costs for k, cost in enumerate(row) if cost == 0)
    totals = [sum(column) for column in zip(*costs)]
    return [votes.most_common(1)[0][0], totals.index(min(totals))]


def wrong_19_2_swapped(costs):
    return right_19_2_counter(costs)[::-1]


def wrong_19_2_greatest_mean(costs):
    return right_19_2_counter(costs)[0], np.mean(costs, axis=0).argmax()


def wrong_19_2_one_vote_a_row(costs):
    return np.bincount(np.argmin(costs, axis=1)).argmax(), np.mean(costs, axis=0).argmin()


def wrong_19_2_fewest_zeros(costs):
    return np.equal(costs, 0).sum(axis=0).argmin(), np.mean(costs, axis=0).argmin()


def wrong_19_2_median(costs):
    return right_19_2_counter(costs)[0], np.median(costs, axis=0).argmin()


class Deleter(Policy):
    def act(self, task, state, rng):
        return "DELETE" if state.rest else "STOP"


start = collect([Lemmatise("cats", "NOUN", "cat")], EXPERT, Deleter())[0]
right_19_3_by_roll_outs = [start.costs[start.actions.index(a)] for a in ("COPY", "DELETE", "c")]
wrong_19_3_distances = [2, 3, 2]
wrong_19_3_the_experts = (0, 0, 0)

right_19_4_in_capitals = ("Costs", "Roll-out", "States")
wrong_19_4_costs_twice = ["costs", "costs", "states"]

ADVICE = {
    "wrong_19_1_losses": "These are losses",
    "wrong_19_1_one_more_word": "may read further",
    "wrong_19_1_next_word_is_free": "has a price too",
    "wrong_19_1_answer_first": "READ first",
    "wrong_19_2_swapped": "the vote first",
    "wrong_19_2_greatest_mean": "not with the greatest",
    "wrong_19_2_one_vote_a_row": "every action of cost 0",
    "wrong_19_2_fewest_zeros": "not with the fewest",
    "wrong_19_3_distances": "edit distances",
    "wrong_19_3_the_experts": "the expert's costs",
    "wrong_19_4_costs_twice": "if the expert does the rest",
}
