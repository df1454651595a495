"""Browsing and searching the rulebook."""

import pygame
import pytest

from game import catalog
from game.content.chapters import GENERAL, UNLISTED, chapters, search
from game.content.rulebook import rulebook
from tests.ui.player import Player


@pytest.fixture
def reader():
    player = Player()
    player.click("Rulebook")
    return player


def test_every_rule_is_in_one_chapter_even_if_the_contents_omit_it(with_toy):
    book = chapters(catalog.rulesets())
    assert sorted(rule.id for chapter in book for rule in chapter.rules) == sorted(rulebook())
    assert [chapter.title for chapter in book if chapter.book == "toy"] == [UNLISTED]
    assert {chapter.book for chapter in book} == {*catalog.rulesets(), GENERAL}


def test_a_search_puts_the_rule_set_in_hand_first_and_knows_origins():
    book = chapters(catalog.rulesets())
    assert search("void shields", book, "siege")[0].id == "siege.void-shields"
    assert search("void shields", book, "titans")[0].id.startswith("titans.shields")
    rulings = {rule.id for rule in rulebook().values() if rule.origin == "ruling"}
    assert rulings <= {rule.id for rule in search("ruling", book)}


def test_it_is_browsed_by_rule_set_and_chapter(reader):
    reader.click("The Siege")
    reader.click("Gates")
    assert reader.app.top.rule.id == "siege.gate.operate"
    assert reader.sees("From the supplement")
    assert reader.layout_faults() == []
    reader.press(pygame.K_RIGHT)
    assert reader.app.top.rule.id == "fleet.turn"


def test_a_found_rule_leads_to_its_chapter(reader):
    reader.type("stomp escape")
    assert reader.layout_faults() == []
    reader.click("Read it in its chapter, Titans and Dreadnoughts: Moving Titans")
    assert reader.app.top.entry.text == ""
    assert reader.sees(reader.app.top.rule.id), "the page has scrolled to it"


def test_a_search_that_finds_nothing_says_so(reader):
    reader.type("zzz (")
    reader.press(pygame.K_DOWN)
    assert reader.sees("No rule has all of those words")


def test_in_a_battle_it_opens_at_that_rule_set_or_at_the_rule_in_hand():
    player = Player(catalog.open_battle("fleet-patrol", seed=1), ("human", "human"))
    player.click("Rules")
    assert player.app.top.book == "fleet"
    player.click("Close")
    player.click("prompt")
    player.click("Open in the rulebook")
    assert player.sees(player.battle.decision.rule)


def test_the_rulebook_is_searchable(menu):
    menu.click("Rulebook")
    menu.type("robot front half")

    assert [rule.id for rule in menu.app.top.found] == ["toy.fire"]
    assert menu.sees("Original to Titanfield")
