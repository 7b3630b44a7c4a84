//! The wrong solutions to the bomb detector puzzle.

use super::entry::{DEFAULTS, MORE_THAN_A_SQUARE, THREE_CELLS, THREE_IN_LINE, TWO_CELLS};
use crate::bugs::wrong::WrongSolution;
use crate::bugs::wrong::bug::Bug;
use crate::bugs::wrong::lookup::Lookup;
use crate::model::field::Size;

pub(super) const SOLUTIONS: &[WrongSolution] = &[
    WrongSolution {
        name: "wraps-rows",
        bug: Bug::Neighbours(Lookup::FlatIndex),
        mistake: "indexes one flat array, so each row runs into the next",
        would_be_caught_by: "a detector at the end of a row, and a bomb at the start of the next",
        min_sizes: THREE_IN_LINE,
        ..DEFAULTS
    },
    WrongSolution {
        name: "negative-index",
        bug: Bug::Neighbours(Lookup::NegativeIndex),
        mistake: "takes index -1 for the far edge",
        would_be_caught_by: "a detector on the last row or column, and a bomb on the first",
        min_sizes: THREE_IN_LINE,
        ..DEFAULTS
    },
    WrongSolution {
        name: "swaps-sizes",
        bug: Bug::SwapsSizes,
        mistake: "reads the header as columns, then rows",
        would_be_caught_by: "a busy field that is not square",
        min_sizes: &[Size::new(2, 3), Size::new(3, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "never-jams",
        bug: Bug::NeverJams,
        mistake: "lets every detector work",
        would_be_caught_by: "two detectors that touch, beside a bomb",
        min_sizes: THREE_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "no-diagonal-jam",
        bug: Bug::Jammers(Lookup::NoDiagonals),
        mistake: "lets detectors work that touch at a corner",
        would_be_caught_by: "two detectors on a diagonal, beside a bomb",
        min_sizes: &[Size::new(2, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "jam-misses-up-right",
        bug: Bug::Jammers(Lookup::Misses([-1, 1])),
        mistake: "does not see a detector up and right",
        would_be_caught_by: "two detectors on a rising diagonal, with a bomb beside the lower",
        min_sizes: &[Size::new(2, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "jam-misses-down",
        bug: Bug::Jammers(Lookup::Misses([1, 0])),
        mistake: "does not see a detector below",
        would_be_caught_by: "one detector above another, with a bomb beside the upper",
        min_sizes: &[Size::new(3, 1), Size::new(2, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "jams-two-away",
        bug: Bug::Jammers(Lookup::AlsoTwoAway),
        mistake: "fails detectors that are two cells apart",
        would_be_caught_by: "two detectors with one cell between, beside a bomb",
        min_sizes: THREE_IN_LINE,
        ..DEFAULTS
    },
    WrongSolution {
        name: "jam-wraps-rows",
        bug: Bug::Jammers(Lookup::FlatIndex),
        mistake: "lets the end of a row jam the start of the next",
        would_be_caught_by: "detectors on both side edges, beside bombs",
        min_sizes: THREE_IN_LINE,
        ..DEFAULTS
    },
    WrongSolution {
        name: "jam-negative-index",
        bug: Bug::Jammers(Lookup::NegativeIndex),
        mistake: "lets the far edge jam the near one",
        would_be_caught_by: "detectors on opposite edges, beside bombs",
        min_sizes: MORE_THAN_A_SQUARE,
        ..DEFAULTS
    },
    WrongSolution {
        name: "jam-skips-first-row",
        bug: Bug::Jammers(Lookup::NotFirstRow),
        mistake: "is not jammed from the first row",
        would_be_caught_by: "a detector jammed only from the first row, beside a bomb",
        min_sizes: THREE_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "jam-skips-last-column",
        bug: Bug::Jammers(Lookup::NotLastColumn),
        mistake: "is not jammed from the last column",
        would_be_caught_by: "a detector jammed only from the last column, beside a bomb",
        min_sizes: THREE_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "one-of-two-fails",
        bug: Bug::OneOfTwoFails,
        mistake: "fails only the first of two detectors",
        would_be_caught_by: "two detectors that touch, with a bomb beside the second",
        min_sizes: THREE_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "failed-stops-jamming",
        bug: Bug::FailedStopsJamming,
        mistake: "removes failed detectors, so the third in a chain works",
        would_be_caught_by: "a chain of three detectors, with a bomb beside the last",
        min_sizes: MORE_THAN_A_SQUARE,
        ..DEFAULTS
    },
    WrongSolution {
        name: "jams-only-in-twos",
        bug: Bug::JamsOnlyInTwos,
        mistake: "fails a detector only if exactly one touches it",
        would_be_caught_by: "a bomb beside a detector that touches two others",
        min_sizes: &[Size::new(2, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "jams-only-in-crowds",
        bug: Bug::JamsOnlyInCrowds,
        mistake: "fails a detector only if two or more touch it",
        would_be_caught_by: "just two detectors that touch, beside a bomb",
        min_sizes: THREE_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "bombs-jam",
        bug: Bug::BombsJam,
        mistake: "fails a detector beside any cell that is not 0",
        would_be_caught_by: "a working detector beside a bomb",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "counts-bomb-twice",
        bug: Bug::CountsPerDetector,
        mistake: "counts a bomb once for each detector that sees it",
        would_be_caught_by: "a bomb between two working detectors",
        min_sizes: THREE_IN_LINE,
        ..DEFAULTS
    },
    WrongSolution {
        name: "toggles-bombs",
        bug: Bug::TogglesBombs,
        mistake: "flips a bomb's mark for each detector that sees it",
        would_be_caught_by: "a bomb between two working detectors",
        min_sizes: THREE_IN_LINE,
        ..DEFAULTS
    },
    WrongSolution {
        name: "failed-hides-bombs",
        bug: Bug::FailedHidesBombs,
        mistake: "takes a bomb beside a failed detector for undetected",
        would_be_caught_by: "a bomb beside both a working and a failed detector",
        min_sizes: MORE_THAN_A_SQUARE,
        ..DEFAULTS
    },
    WrongSolution {
        name: "one-bomb-per-detector",
        bug: Bug::OneBombPerDetector,
        mistake: "stops at a detector's first bomb",
        would_be_caught_by: "a working detector beside two bombs",
        min_sizes: THREE_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "first-detector-only",
        bug: Bug::FirstDetectorOnly,
        mistake: "uses only the first detector",
        would_be_caught_by: "a bomb that only a later detector sees",
        min_sizes: MORE_THAN_A_SQUARE,
        ..DEFAULTS
    },
    WrongSolution {
        name: "bombs-set-off-bombs",
        bug: Bug::BombsSetOffBombs,
        mistake: "takes a bomb beside a detected one for detected",
        would_be_caught_by: "a bomb that touches a detected bomb but no detector",
        min_sizes: THREE_IN_LINE,
        ..DEFAULTS
    },
    WrongSolution {
        name: "ignores-far-bombs",
        bug: Bug::IgnoresFarBombs,
        mistake: "does not count bombs far from every detector",
        would_be_caught_by: "a bomb with no detector around it",
        ..DEFAULTS
    },
    WrongSolution {
        name: "needs-a-detector",
        bug: Bug::NeedsADetector,
        mistake: "prints 0 0 where there is no detector",
        would_be_caught_by: "bombs without any detector",
        ..DEFAULTS
    },
    WrongSolution {
        name: "swaps-counts",
        bug: Bug::SwapsCounts,
        mistake: "prints the undetected first",
        would_be_caught_by: "counts that differ",
        ..DEFAULTS
    },
    WrongSolution {
        name: "prints-total",
        bug: Bug::PrintsTotal,
        mistake: "prints all bombs in place of the undetected",
        would_be_caught_by: "a detected bomb",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "few-detected",
        bug: Bug::DetectedModulo(128),
        mistake: "counts detected bombs in seven bits",
        would_be_caught_by: "128 detected bombs",
        ..DEFAULTS
    },
    WrongSolution {
        name: "few-undetected",
        bug: Bug::UndetectedModulo(128),
        mistake: "counts undetected bombs in seven bits",
        would_be_caught_by: "128 undetected bombs",
        ..DEFAULTS
    },
    WrongSolution {
        name: "counts-on-two-lines",
        bug: Bug::CountsOnTwoLines,
        mistake: "prints each count on its own line",
        would_be_caught_by: "any field",
        ..DEFAULTS
    },
];
