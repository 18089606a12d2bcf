"""How much work each step may do. Every budget comes from here.

The unit is a second of one ordinary core. Work that can be counted has a price in that unit, and
other work is measured in processor time. No allowance is a time on the wall clock.
"""

# The prices of counted work.

# One option in the plain search, for a position of up to `MEMBERS_A_MOVE` members.
MOVE, MEMBERS_A_MOVE = 1e-6, 16
# A position in the plain search, beyond its moves.
POSITION = 4e-6
# One step of a compiled rule, and compiling it.
COMPILED_STEP, COMPILATION, SPEED_UP_WHEN_COMPILED = 4e-9, 0.16, 30
# Loading LLVM and NumPy for a sweep, and compiling one instruction of its program.
SWEEP_START, SWEEP_INSTRUCTION, SPEED_UP_WHEN_SWEPT = 0.08, 5e-5, 300
# A position in the search of placements.
PLACEMENT = 5e-7
# One iteration of a loop in a sweep.
SWEPT_STEP = 1.5e-9
# One statement of a rule on arrays, and each row that it has.
ARRAY_STEP, ARRAY_ROW = 3e-5, 3e-8
# One option whose value is looked up, and one cell of a table that a law fills.
TRIED_OPTION, CELL_BY_LAW = 3e-6, 1e-7
# One question to the planner, beyond the work of its method.
INQUIRY = 2e-5
# One operation on automata, and each transition that it makes.
AUTOMATON, TRANSITION = 1e-4, 1e-7
# Fresh memory takes time, and a method that needs less of it is to be preferred.
BYTE = 3e-9
# Counted work is stopped by processor time if it is this many times slower than its price.
SLACK, LEAST_SLACK = 3, 0.02
# z3's steps. Some of its methods seldom count, so the time that this gives them is generous.
Z3_STEPS_A_SECOND = 200_000

# One question. A time limit takes the place of `QUESTION` and `UNASKED`.

# All methods that have no end in sight. Start-up and freeing memory come on top.
QUESTION = 16
# Of that, a conjecture can count on this much.
CONJECTURE = 5
# A part that took real work earns the next one this much.
AFTER_PROGRESS = 4
# No part gets less, so that an easy one is never refused for what the others took.
LEAST_FOR_A_PART = 0.5
# Work that is estimated to take longer is refused.
UNASKED = 3600
# Work that is expected to finish may take this many times its estimate, and a little more.
OVER_ESTIMATE, BEYOND_ESTIMATE = 3, 4
# Progress is extrapolated after this much work.
BEFORE_EXTRAPOLATING = 1
# A rule that goes on so long past a budget, without giving an option, is interrupted.
RULE_OVERRUN = 0.2

# The planner's rounds, each with twice the effort of the one before.

FIRST_ROUND = 0.01
# The most that a first turn grows to, for a method that has answered earlier questions.
LONGEST_OPENING = 0.32
# From these rounds on, it is worth reading the rule, compiling it, and looking for a law.
READING, STRUCTURE, COMPILING, LAWS = 0.02, 0.08, 0.16, 0.32
# The first turn of the compiled search, and that of a search for a law.
LEAST_COMPILED_TURN, LEAST_LAW_TURN = 0.32, 1.28
# The first turn of a law that is known, whose moves may take long to find.
KNOWN_LAW_TURN = 5.12
# The first turn for a board that falls into parts.
LOCAL_MOVES = 2.56
# Small positions are computed although a law is known, until that has taken this much in all.
BESIDE_A_LAW = 0.5
# The round in which a law of whole positions is sought beside a search, and with very few piles.
WHOLE_LAW_BESIDE_A_SEARCH, UNLIKELY_WHOLE_LAW = 0.64, 5.12
# A misère quotient's first turn, and the round of one that is unlikely to be found.
LEAST_QUOTIENT_TURN, UNLIKELY_QUOTIENT = 0.16, 0.64
SMALLEST_FIRST = 0.25
# Numbering the positions of a loopy game, before its rule is compiled for that.
PLAIN_EXPLORATION = 0.04
# A box that would take the plain search longer is swept early, at this share of its cost.
LONG_FOR_A_PLAIN_SEARCH, EARLY_SWEEP = 1, 1 / 64
# A search that looks too long for a round may be lucky, and gets this share of it.
LONG_SHOT, COMPILED_LONG_SHOT, SCAN_LONG_SHOT = 1 / 8, 1 / 4, 1 / 4
# A conjecture waits for a method that is expected to finish within this, and for a proof's turns.
BEFORE_GUESSING, PROOF_BEFORE_GUESSING = 10, 2.56
# The same for a proof whose search could not go on after a stop.
BEFORE_A_PROOF = 2
# The last round for a value that was not asked for, unless the outcome took longer.
EXTRA_VALUE = 0.64
# The same for a family's own engine, which knows its cost.
OWN_EXTRA_VALUE = 20

# Looking at a rule.

# Its first option, or a few short plays.
PROBE = 0.5
# The random plays from which a search's size is estimated.
OUTLOOK = 0.1
# A search of piles that runs longer has its memory estimated.
SEARCH_BEFORE_AN_ESTIMATE = 0.25
# Counting or sorting the first options of a few positions.
FIRST_OPTIONS = 0.03
# Reading a rule for so many piles that no engine is likely to take it.
MANY_PILES = 0.5
# Comparing what was read with the rule itself.
COMPARISON = 0.3
# A rule that takes longer for a few options of a small position is not run on a huge one.
QUICK_OPTIONS = 0.02
# The options by which an answer from a conjecture is checked.
CHECKED_OPTIONS = 0.25
# Replaying a counterexample, and testing a claim that has no proof.
REPLAY, TESTING, EARLY_TESTING, TESTING_A_SAVED_LAW = 1, 0.3, 0.05, 1

# Laws. Those that `lifted` is applied to grow with the user's time limit.

LAW, WHOLE_LAW, OPENING_LAW, SPLIT, PERIOD, QUOTIENT = 10, 16, 6, 6, 4, 10
PROOF, VERIFICATION = 30, 60
# Proofs that a search for a law of whole positions tries: each, for one length, and of rivals.
WHOLE_PROOF, ONE_LENGTH, RIVALS = 8, 3, 6
# A proof on the way to something else, such as a period or the Ruler theorem.
SIDE_PROOF = 20
# With the losing positions proved, values are sought while the next table is this cheap.
EXTRA_TABLE = 0.4
# A conjecture is tested on larger tables until the next would take this long.
TABLE_FOR_A_CONJECTURE = 4
SHORT_PROOF, REWORDING, MERGING_CASES, EXTRA_STRATEGY, TEMPLATE = 1, 8, 1.5, 2, 0.5
# Automata get this before z3 has a try.
AUTOMATA_WITH_FEW_VARIABLES, AUTOMATA_WITH_MANY = 1, 0.25
# The automata for the moves of very many positions.
AUTOMATA_FOR_MANY = 0.3
# Learning a winning move from small positions, and the first table of openings.
STRATEGY, OPENINGS = 4, 1.2
# A move by a law of whole positions: trying options, and solving for one.
TRYING_OPTIONS, SOLVING_FOR_A_MOVE = 1, 8
# The first and the second try at solving the rule's loops against the law.
QUICK_SOLVING, FURTHER_SOLVING = 1.5, 2.5

# An argument for a person or for Lean, and each statement that it tries.
ARGUMENT, LEAN_PROOF, ONE_FACT = 20, 30, 1.5
# The values of a small position's options.
SMALL_ARGUMENT = 5

# What stands beside an answer, and may be left out.

PICTURE, PREVIEW, MENU, LEGALITY = 3, 1, 0.3, 3
SHOWN_PERIOD = 0.5

# Contests.

EXPORTED_LAW, EXPORTED_WHOLE_LAW, LAW_BESIDE_A_TABLE, ORACLE_LAW = 30, 40, 4, 5
PROGRAM_TRIAL, LISTED_ANSWERS = 20, 20
# A proof of a table's bounds, and as much again for a walk through its positions.
TABLE_BOUNDS = 10
