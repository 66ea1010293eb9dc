"""The cases, known mistakes and right answers of source/words/."""

from course_lib.authoring import Case, Raises, exercise

MARKS = ".,;:!?"


def some_words(rng, size):
    """Draw from so few words that they repeat."""
    return [str(word) for word in rng.choice(["so", "very", "sorry", "cake"], size)]


@exercise(arrays=False)
def split_words(rng):
    yield Case("capitals and marks", "Back soon, OK?", public=True)
    yield Case("a mark inside a word", "at 9:30", public=True)
    yield Case("two spaces and a line break", "no  cake\nleft", public=True)
    yield Case("marks before a word, and alone", "...well ?!", public=True)
    yield Case("a minimum length", "it was so, good", min_length=3, public=True)
    yield Case("short words side by side", "I am so sorry; really", min_length=3, public=True)
    yield Case("an empty text", "")
    yield Case("one-letter words", "I ate a slice")
    yield Case("a repeated word", "No, no, NO!")
    yield Case("every mark", "one. two, three; four: five! six?")
    yield Case("marks inside words", "it's 2.50, half-price")
    yield Case("several lines", "dear all\n\nsorry\n")
    yield Case("marks at both ends", "so ... ...what?!")
    yield Case("marks do not count in the length", "Yes!! Mine. All mine", min_length=4)
    yield Case("doubled letters", "all good, see", min_length=4)
    for min_length in (2, 5):
        pieces = rng.choice(["I", "so", "Not", "cake", "SORRY", "fridge"], 5, replace=False)
        text = " ".join(piece + rng.choice(["", ",", "!"]) for piece in pieces)
        yield Case("random words", text, min_length=min_length)


@split_words.mistake("`Cake` and `cake` should end up as the same word.", credit=0.5)
def keeps_capitals(text, min_length=1):
    words = [piece.strip(MARKS) for piece in text.split()]
    return [word for word in words if len(word) >= min_length]


@split_words.mistake(
    "The marks are still there. A string never changes: where does the cleaned word go?",
    credit=0.25,
)
def keeps_marks(text, min_length=1):
    return [word for word in text.lower().split() if len(word) >= min_length]


@split_words.mistake("Marks vanish from inside words too. What should `9:30` become?", credit=0.5)
def removes_inner_marks(text, min_length=1):
    for mark in MARKS:
        text = text.replace(mark, "")
    return [word for word in text.lower().split() if len(word) >= min_length]


@split_words.mistake("A space is not the only thing that can separate two words.", credit=0.75)
def splits_at_spaces_only(text, min_length=1):
    words = [piece.strip(MARKS) for piece in text.lower().split(" ")]
    return [word for word in words if len(word) >= min_length]


@split_words.mistake("Do the marks around a word count in its length?", credit=0.5)
def measures_before_cleaning(text, min_length=1):
    return [piece.strip(MARKS) for piece in text.lower().split() if len(piece) >= min_length]


@split_words.mistake("Is a word of exactly `min_length` characters long enough?", credit=0.5)
def strictly_longer(text, min_length=1):
    words = [piece.strip(MARKS) for piece in text.lower().split()]
    return [word for word in words if len(word) > min_length]


@split_words.right
def by_trimming(text, min_length=1):
    words = []
    for word in text.split():
        while word and word[0] in MARKS:
            word = word[1:]
        while word and word[-1] in MARKS:
            word = word[:-1]
        if len(word) >= min_length:
            words.append(word.lower())
    return words


@exercise(arrays=False, integers=True, forbid=["Counter", ".count"])
def count_words(rng):
    yield Case("a repeated word", ["no", "cake", "no"], public=True)
    yield Case("three in a row", ["ha", "ha", "ha"], public=True)
    yield Case("no words", [], public=True)
    yield Case("a single word", ["sorry"])
    yield Case("all different", ["who", "ate", "it"])
    yield Case("a word inside another", ["so", "sorry", "so", "also"])
    for size in (5, 7, 9, 12):
        yield Case("random words", some_words(rng, size))


@count_words.mistake("How many times have you seen a word when you first meet it?", credit=0.5)
def starts_at_zero(words):
    counts = {}
    for word in words:
        counts[word] = counts[word] + 1 if word in counts else 0
    return counts


@count_words.mistake("Every count is 1. What happens when a word comes back?", credit=0.25)
def never_adds(words):
    return {word: 1 for word in words}


@count_words.mistake("Only the first word is counted. When does your function stop?", credit=0.5)
def returns_in_the_loop(words):
    for word in words:
        return {word: 1}


@count_words.mistake("What does the dict hold for a word that you have not met yet?", credit=0.25)
def adds_to_a_missing_key(words):
    counts = {}
    for word in words:
        counts[word] += 1
    return counts


@count_words.right
def by_two_passes(words):
    counts = dict.fromkeys(words, 0)
    for word in words:
        counts[word] += 1
    return counts


def in_any_order(result, expected):
    """A list of the words that have the highest count, in any order."""
    if not isinstance(result, list):
        return "The result should be a list, even if it holds one word or none."
    if not all(isinstance(word, str) for word in result):
        return "The list should hold words, and nothing else."
    if len(set(result)) < len(result):
        return "A word is in the list twice."
    if set(result) - set(expected):
        return "The list holds a word that does not have the highest count."
    return len(result) == len(expected) or "A word that has the highest count is missing."


@exercise(arrays=False, expect=in_any_order, forbid=["sorted", "sort"])
def favourites(rng):
    yield Case("one winner", {"the": 1, "cake": 4, "was": 2}, public=True)
    yield Case("a tie", {"so": 3, "cake": 1, "very": 3}, public=True)
    yield Case("no words", {}, public=True)
    yield Case("a single word", {"sorry": 2})
    yield Case("every word once", {"who": 1, "ate": 1, "it": 1})
    yield Case("the winner comes first", {"no": 5, "way": 2, "out": 2})
    yield Case("a tie, then a winner", {"we": 2, "you": 2, "they": 6})
    yield Case("counts of two digits", {"a": 9, "the": 12, "of": 10, "and": 12})
    for size in (4, 5, 6):
        words = rng.choice(["so", "very", "sorry", "cake", "milk", "tea"], size, replace=False)
        yield Case("random counts", {str(word): int(rng.integers(1, 5)) for word in words})


@favourites.mistake("Several words can share the highest count.", credit=0.25)
def one_winner_only(counts):
    return [max(counts, key=counts.get)] if counts else []


@favourites.mistake("You return one word. What if two words share the highest count?", credit=0.25)
def a_word_for_a_list(counts):
    return max(counts, key=counts.get) if counts else []


@favourites.mistake("Does `max` look at the keys of a dict, or at its values?")
def highest_key(counts):
    return [word for word in counts if counts[word] == max(counts)]


@favourites.mistake("When a higher count turns up, are the earlier words still in?", credit=0.5)
def keeps_earlier_leaders(counts):
    highest, leaders = 0, []
    for word, count in counts.items():
        if count >= highest:
            highest = count
            leaders.append(word)
    return leaders


@favourites.mistake("What is the highest count of an empty dict?", credit=0.75)
def forgets_the_empty_dict(counts):
    highest = max(counts.values())
    return [word for word in counts if counts[word] == highest]


@favourites.right
def in_one_pass_backwards(counts):
    highest, leaders = 0, []
    for word, count in counts.items():
        if count > highest:
            highest, leaders = count, [word]
        elif count == highest:
            leaders.insert(0, word)
    return leaders


@exercise(arrays=False, integers=True, needs=["count_words"])
def shortest_gap(rng):
    missing = Raises(ValueError)
    yield Case("three times", ["so", "very", "good", "so", "nice", "so"], "so", public=True)
    yield Case("neighbours at the start", ["no", "no", "not", "me", "no"], "no", public=True)
    yield Case("only once", ["so", "good"], "good", public=True)
    yield Case("never", ["so", "good"], "cake", expect=missing, public=True)
    yield Case("at both ends", ["tea", "or", "no", "more", "tea"], "tea")
    yield Case("once, among other repeats", ["me", "not", "not"], "me")
    yield Case("no words", [], "cake", expect=missing)
    yield Case("only inside another word", ["sorry", "also"], "so", expect=missing)
    yield Case("shorter words inside it", ["sorry", "so", "or", "sorry"], "sorry")
    yield Case("another word is closer", ["it", "is", "so", "so", "it"], "it")
    for gaps in ((1, 3), (4, 2), (5, 3, 4), (2, 5), (4, 3, 1)):
        words = some_words(rng, int(rng.integers(2))) + ["no"]
        for gap in gaps:
            words += some_words(rng, gap - 1) + ["no"]
        yield Case("random words in between", words, "no")


def gaps_of(words, word):
    places = [i for i in range(len(words)) if words[i] == word]
    if not places:
        raise ValueError("not in the list")
    return [places[i] - places[i - 1] for i in range(1, len(places))]


@shortest_gap.mistake("The first two occurrences are not always the closest.", credit=0.25)
def first_gap(words, word):
    gaps = gaps_of(words, word)
    return gaps[0] if gaps else None


@shortest_gap.mistake("The last two occurrences are not always the closest.", credit=0.25)
def last_gap(words, word):
    gaps = gaps_of(words, word)
    return gaps[-1] if gaps else None


@shortest_gap.mistake("How far apart are two neighbours?", credit=0.5)
def counts_the_words_between(words, word):
    gaps = gaps_of(words, word)
    return min(gaps) - 1 if gaps else None


@shortest_gap.mistake("Never and only once are two cases. Read the table again.", credit=0.5)
def none_for_a_missing_word(words, word):
    return min(gaps_of(words, word), default=None) if word in words else None


@shortest_gap.right
def by_trying_each_distance(words, word):
    words.index(word)  # raises ValueError for a missing word
    for gap in range(1, len(words)):
        for i in range(len(words) - gap):
            if words[i] == word and words[i + gap] == word:
                return gap
    return None


@exercise(arrays=False)
def followers(rng):
    yield Case("two followers", ["so", "good", "so", "sorry"], public=True)
    yield Case("a word after itself", ["ha", "ha", "ha"], public=True)
    yield Case("a single word", ["sorry"], public=True)
    yield Case("no words", [])
    yield Case("two words", ["not", "me"])
    yield Case("a pair that comes back", ["my", "cake", "my", "cake"])
    yield Case("three followers", ["a", "cup", "a", "pan", "a", "fork"])
    yield Case("a new word at the end", ["no", "no", "no", "way"])
    for size in (5, 7, 9):
        yield Case("random words", some_words(rng, size))


def all_followers(words):
    after = {}
    for i in range(len(words) - 1):
        after.setdefault(words[i], []).append(words[i + 1])
    return after


@followers.mistake("Each word keeps only its latest follower. Where did the rest go?", credit=0.25)
def overwrites(words):
    return {words[i]: {words[i + 1]} for i in range(len(words) - 1)}


@followers.mistake("Does anything follow the last word? Should it be a key?", credit=0.75)
def last_word_is_a_key(words):
    after = {word: set() for word in words}
    for i in range(len(words) - 1):
        after[words[i]].add(words[i + 1])
    return after


@followers.mistake("Which kind of collection does the statement ask for?", credit=0.5)
def lists_for_sets(words):
    return all_followers(words)


@followers.mistake("The words are right. Is a list what should hold them?", credit=0.75)
def lists_without_repeats(words):
    return {word: list(dict.fromkeys(after)) for word, after in all_followers(words).items()}


@followers.right
def by_pairs(words):
    pairs = [(words[i - 1], words[i]) for i in range(1, len(words))]
    return {word: {second for first, second in pairs if first == word} for word in words[:-1]}
