// Ranking cards for a query: the thing itself first, then names that hold the query, then other text,
// and last the patterns that leave or make it.
"use strict";

const [OWN_NAME, NAME, ALIAS, TERM, SEE_ALSO, NAME_START, NAME_WORDS, IN_NAME, IN_TEXT, IN_ASH] = Array(10).keys();
const APGCODE = /^(x[spq]\d+_[0-9a-z]*|ov_[spq]\d+)$/;
const LETTERS_PER_TYPO = 4;
const MOST_TYPOS = 3;
const FEW = 3; // results; a word that more texts have is no typo

// As in `lifelex show`, case, spaces and punctuation do not count. Nor do accents.
const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/[\p{M}'‘’ʼ`]/gu, "");
const wordsOf = (text) => plain(text).match(/[\p{L}\p{N}]+/gu) ?? [];
const keyOf = (text) => wordsOf(text).join("");
const NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");

// As it is typed, with its small numbers in digits, and with them in words.
function spellingsOf(text) {
  const inDigits = wordsOf(text).map((word) => (NUMBERS.includes(word) ? NUMBERS.indexOf(word) : word));
  const inWords = wordsOf(text).map((word) => (/^\d+$/.test(word) && NUMBERS[word]) || word);
  return [...new Set([text, ...(inDigits.length ? [inDigits.join(" "), inWords.join(" ")] : [])])];
}

// What a plural may stand for.
const PLURALS = [[/(\p{L}{3})(?<!s)s$/u, "$1"], [/(s|x|sh|ch)es$/, "$1"], [/ses$/, "sis"], [/ves$/, "f"]];
const singularsOf = (text) => PLURALS.filter(([end]) => end.test(text)).map((rule) => text.replace(...rule));

function indexed(card, namesOf) {
  const [names, aliases] = [card.names, card.aliases ?? []];
  return {
    card,
    isTerm: card.has.fate[0] === "term",
    names: [card.title, ...names].map(keyOf),
    aliases: aliases.map(keyOf),
    labels: [...names, ...aliases].map((label) => ({ label, key: keyOf(label) })),
    objects: [...(card.has.leaves ?? []), ...(card.has.makes ?? [])].flatMap(namesOf).map(keyOf),
    nameWords: [...names, ...aliases].flatMap(wordsOf),
    text: plain(["", ...names, ...aliases, card.text].join(" ")),
  };
}

function rankByName(entry, { text, key, words, pieces, handicap }) {
  if (entry.card.title.toLowerCase() === text && !entry.isTerm) return OWN_NAME;
  if (key) {
    if (entry.names.includes(key)) return entry.isTerm ? TERM : NAME;
    if (entry.aliases.includes(key)) return ALIAS;
    if (entry.card.alsoUnder?.includes(key)) return SEE_ALSO;
    if (entry.labels.some((name) => name.key.startsWith(key))) return NAME_START;
    if (words.every((word) => entry.nameWords.some((own) => own.startsWith(word)))) return NAME_WORDS;
    if (!handicap && entry.labels.some((name) => name.key.includes(key))) return IN_NAME;
  }
  if (pieces.every((piece) => entry.text.includes(piece))) return IN_TEXT;
  return entry.objects.includes(key) ? IN_ASH : Infinity;
}

// A code stands for one object, so it is matched whole, unless no card has it.
function rankByCode({ card, text, objects }, code, label, isWhole) {
  if (card.apgcode === code) return card.isTheObject ? OWN_NAME : card.settles === 0 ? NAME : ALIAS;
  if (objects.includes(keyOf(label))) return IN_ASH;
  if (text.split(/\W+/).includes(code)) return IN_TEXT;
  return !isWhole && card.apgcode?.startsWith(code) ? IN_TEXT : Infinity;
}

// The edits that turn `typed` into each start of `name`. A swap of two letters is one.
function editsToStarts(typed, name) {
  let [older, row] = [[], [...Array(name.length + 1).keys()]];
  for (let i = 0; i < typed.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < name.length; j++) {
      const isSwap = i && j && typed[i] === name[j - 1] && typed[i - 1] === name[j];
      const change = row[j] + (typed[i] !== name[j]);
      next.push(Math.min(change, row[j + 1] + 1, next[j] + 1, isSwap ? older[j - 1] + 1 : Infinity));
    }
    [older, row] = [row, next];
  }
  return row;
}

// The edits that turn each word into the start of one of the name's, so that others may be left out.
function editsByWord(words, name) {
  const own = wordsOf(name);
  const edits = words.map((word) => Math.min(...own.flatMap((other) => editsToStarts(word, other))));
  return edits.every((count, n) => count <= words[n].length / LETTERS_PER_TYPO) ? edits.reduce((a, b) => a + b) : Infinity;
}

// The cards whose names the query may be a slip for, the likeliest first.
function nearNames(entries, { key, words }) {
  const allowed = Math.min(Math.floor(key.length / LETTERS_PER_TYPO), MOST_TYPOS);
  const near = entries.flatMap(({ card, labels, isTerm }) =>
    labels
      .filter((name) => allowed && name.key.length + allowed >= key.length)
      .map(({ label, key: name }) => {
        const whole = editsToStarts(key, name.slice(0, key.length + allowed));
        const edits = Math.min(...whole, words.length > 1 ? editsByWord(words, label) : Infinity);
        return { card, label, isTerm, edits, excess: Math.abs(name.length - key.length) };
      }),
  );
  return near
    .filter(({ edits }) => edits <= allowed)
    .sort((a, b) => a.edits - b.edits || a.excess - b.excess || a.isTerm - b.isTerm);
}

// Returns the function that gives a query's `cards`, best first, the `exact` ones among them, and
// perhaps a `suggestion`. With no true match, the cards are those of near names, and `isGuess` is set.
function searcher(cards, labelOf, namesOf) {
  let entries;
  return (typed) => {
    entries ??= cards.map((card) => indexed(card, namesOf));
    const text = typed.toLowerCase();
    const queries = [text, ...singularsOf(text)].flatMap((form) =>
      spellingsOf(form).map((one) => ({
        text: one,
        key: keyOf(one),
        words: wordsOf(one),
        pieces: form === text ? plain(form).split(/\s+/) : [` ${plain(form)}`], // a guess must start a word
        handicap: form === text ? 0 : 0.5,
      })),
    );
    const isCode = APGCODE.test(text);
    const isWhole = isCode && cards.some((card) => card.apgcode === text);
    const rankOf = (entry) =>
      isCode
        ? rankByCode(entry, text, labelOf(text), isWhole)
        : Math.min(...queries.map((query) => rankByName(entry, query) + query.handicap));
    const lengthOf = ({ card, rank }) => (rank < IN_TEXT ? card.names[0].length : 0);
    const found = entries
      .map((entry) => ({ card: entry.card, isTerm: entry.isTerm, rank: rankOf(entry) }))
      .filter(({ rank }) => rank < Infinity)
      .sort((a, b) => a.rank - b.rank || a.isTerm - b.isTerm || lengthOf(a) - lengthOf(b));
    const near = isCode || found.length >= FEW || found[0]?.rank < IN_TEXT ? [] : nearNames(entries, queries[0]);
    return {
      cards: [...new Set((found.length ? found : near).map(({ card }) => card))],
      exact: new Set(found.filter(({ rank }) => rank < ALIAS).map(({ card }) => card)),
      suggestion: near[0]?.label,
      isGuess: !found.length,
    };
  };
}
