//! What a generated dataset promises.

use std::collections::{BTreeMap, HashSet};

use boardjudge_datasets::{Counts, Dataset, Generator, Manifest, Mix, Recipe, Sources, generate, played_positions};
use boardjudge_solvers::{Fault, Rules, Solver, Verdict, buggy, conformance, reference};

fn recipe(count: u64) -> Recipe {
    Recipe { count, ..Recipe::latest() }
}

fn tally(key: &[Verdict]) -> [usize; 3] {
    Verdict::ALL.map(|verdict| key.iter().filter(|&&other| other == verdict).count())
}

fn count(line: &[u8], man: u8) -> usize {
    line.iter().filter(|&&other| other == man).count()
}

fn games(count: usize) -> Dataset {
    Dataset::from_lines(played_positions(1).take(count).map(|position| position.board))
}

fn digests(version: u32) -> [String; 4] {
    let recipe = |count| Recipe { generator: Some(version), ..recipe(count) };
    let digest = |recipe: &Recipe, rules| generate(recipe, 2007, rules).unwrap().sha256();
    [
        digest(&recipe(10_000), Rules::CHALLENGE),
        digest(&recipe(2000), Rules::LITERAL),
        digest(&recipe(2000), Rules::STRICT),
        digest(&Recipe { any_bytes: true, ..recipe(20_000) }, Rules::STANDARD),
    ]
}

/// If this fails, datasets that people have published can no longer be made: put the change in a new version.
#[test]
fn a_seed_always_gives_the_same_bytes() {
    assert_eq!(Recipe::default().version(), 1);
    assert_eq!(
        digests(1),
        [
            "426ca755c3b2bbe078c3c038f9789e83a7e4ef3ffb0c793edf7ff89a6d87c762",
            "37fa5025fe6f972c98ecd8ba096299bf5dd7d549c53ad62d711143d2e7cc153a",
            "a8bd07f03277e0ab9e5d3eab102cc4453692a712c69375f52f658397c8e66e40",
            "c8630fe7b05ac03a94060c31eee9c537395d498a551e948d3ed144cac7d03a60"
        ]
    );
    assert_eq!(
        digests(2),
        [
            "f3e01556b66e3dceefea32d5845ee9a8331c3bb0aba368c94c07f0425ff8af2b",
            "db1b8392b61f661434b6ecbc759bb0156af5426f45e2960a90a4f982b1b48673",
            "36939b24856fd6bce53cc8127be57cb9271d6081dabcaa2868af67d89fd880b5",
            "28625c0bb6408bb5bee15ccc65ab84cf1df0bb580326b1a54e7e5e0ff07cc793"
        ]
    );
}

#[test]
fn a_stored_manifest_opens_and_makes_its_dataset_again() {
    let stored = include_str!("../fixtures/manifest-1.json");
    let manifest = Manifest::from_json(stored.as_bytes()).unwrap();
    assert_eq!(generate(&manifest.recipe, manifest.seed, manifest.rules).unwrap().sha256(), manifest.sha256);
    let newer = Manifest::from_json(stored.replace("\"format\": 1", "\"format\": 2").as_bytes());
    assert!(newer.unwrap_err().to_string().contains("format 2"));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| generate(&recipe(70_000), 5, Rules::CHALLENGE).unwrap())
    };
    let dataset = on_threads(1);
    assert!(dataset == on_threads(3));
    assert_eq!(tally(&dataset.key(Rules::CHALLENGE)), [21_000, 31_500, 17_500]);
}

#[test]
fn the_default_dataset_exposes_every_buggy_validator_on_twenty_seeds() {
    for seed in 0..20 {
        for rules in [Rules::CHALLENGE, Rules::PRESETS[seed as usize % 4].1] {
            let dataset = generate(&Recipe::latest(), seed, rules).unwrap();
            let (lines, key) = (dataset.lines(), dataset.key(rules));
            for buggy in buggy::all().into_iter().filter(|buggy| buggy.applies(rules)) {
                // A few to spare, so that other seeds are no luckier than these.
                let wrong = lines.iter().zip(&key).filter(|&(line, &verdict)| buggy.verdict(line, rules) != verdict);
                assert_eq!(wrong.take(3).count(), 3, "{} under {rules} with the seed {seed}", buggy.name());
            }
        }
    }
}

#[test]
fn every_count_goes_one_two_and_many_beyond_its_limit() {
    let dataset = generate(&recipe(1000), 8, Rules::CHALLENGE).unwrap();
    for (kind, limit) in [(b'K', 1), (b'Q', 1), (b'R', 2), (b'B', 2), (b'N', 2), (b'P', 8)] {
        for man in [kind, kind.to_ascii_lowercase()] {
            let boards = dataset.iter().filter(|line| line.len() == 64);
            let beyond: HashSet<_> = boards.map(|line| count(line, man).saturating_sub(limit).min(3)).collect();
            assert_eq!(beyond, HashSet::from([0, 1, 2, 3]), "{}", char::from(man));
        }
    }
}

#[test]
fn strict_rules_get_checks_by_castling_and_en_passant_both_possible_and_not() {
    let dataset = generate(&recipe(5000), 8, Rules::STRICT).unwrap();
    let checkers = |line: &[u8]| -> Vec<u8> {
        reference::examine(line, Rules::CHALLENGE).checks.iter().map(|check| line[check.attacker.index()]).collect()
    };
    for verdict in [Verdict::Check, Verdict::Invalid] {
        let is_wanted = |line: &&[u8]| {
            reference::verdict(line, Rules::CHALLENGE) == Verdict::Check
                && reference::verdict(line, Rules::STRICT) == verdict
        };
        let boards: Vec<_> = dataset.iter().filter(is_wanted).collect();
        let has_castled =
            |line: &[u8]| (&line[61..63] == b"RK" || &line[58..60] == b"KR") && line[56..].contains(&b'k');
        let has_two_sliders = |line: &[u8]| checkers(line).iter().filter(|man| b"QRB".contains(man)).count() == 2;
        assert!(boards.iter().any(|line| has_castled(line) && checkers(line) == b"R"), "{verdict}");
        assert!(boards.iter().any(|line| has_two_sliders(line) && count(&line[16..24], b'P') > 0), "{verdict}");
    }
}

#[test]
fn each_rule_that_challenge_adds_to_literal_decides_some_boards() {
    for (rules, other) in [(Rules::CHALLENGE, Rules::LITERAL), (Rules::LITERAL, Rules::CHALLENGE)] {
        let dataset = generate(&Recipe::default(), 3, rules).unwrap();
        let pawns = Rules { back_rank_pawn: other.back_rank_pawn, ..rules };
        let checks = Rules { both_in_check: other.both_in_check, ..rules };
        for changed in [pawns, checks] {
            let differences = dataset.key(rules).into_iter().zip(dataset.key(changed)).filter(|(a, b)| a != b);
            assert!(differences.count() >= 50, "{rules} against {changed}");
        }
    }
}

#[test]
fn every_invalid_line_has_one_fault_and_every_fault_its_share() {
    for rules in conformance::every_rules() {
        let generator = Generator::new(&recipe(1000), 9, rules, None).unwrap();
        let batch = generator.batches().next().unwrap().unwrap();
        assert_eq!(batch.key, batch.lines.key(rules));
        let mut found = BTreeMap::new();
        for line in batch.lines.iter() {
            let faults = reference::faults(line, rules);
            let has_three_bishops = b"Bb".iter().any(|&bishop| count(line, bishop) > 2);
            assert!(faults.iter().count() <= 1 + usize::from(has_three_bishops), "{faults:?}");
            faults.iter().for_each(|fault| *found.entry(fault).or_insert(0) += 1);
        }
        let mut counts = Counts::default();
        counts.add_batch(&batch);
        assert_eq!(counts.faults, found);
        assert!(
            Fault::ALL.iter().all(|fault| rules.tests(*fault) == found.get(fault).is_some_and(|&count| count >= 33))
        );
    }
}

#[test]
fn lines_are_shuffled_distinct_and_printable() {
    let dataset = generate(&Recipe::latest(), 4, Rules::CHALLENGE).unwrap();
    for part in dataset.key(Rules::CHALLENGE).chunks(1000) {
        let [invalid, _, check] = tally(part);
        assert!((240..360).contains(&invalid) && (190..310).contains(&check), "{invalid} {check}");
    }
    let boards = dataset.iter().filter(|line| line.len() == 64);
    assert_eq!(boards.clone().collect::<HashSet<_>>().len(), boards.count());
    assert!(dataset.iter().flatten().all(|byte| (b' '..=b'~').contains(byte)));
}

#[test]
fn other_bytes_come_only_on_request_and_never_end_a_line() {
    let recipe = Recipe { any_bytes: true, mix: Mix::INVALID, faults: Some(vec![Fault::Character]), ..recipe(5000) };
    let bytes: HashSet<u8> = generate(&recipe, 1, Rules::CHALLENGE).unwrap().iter().flatten().copied().collect();
    assert!([0, b'K' | 0x80, 0xFF].iter().all(|byte| bytes.contains(byte)));
    assert!(!bytes.contains(&b'\r') && !bytes.contains(&b'\n'));
}

#[test]
fn play_is_legal_and_covers_every_phase() {
    let recipe = Recipe { mix: Mix::LEGAL, sources: Some(Sources::PLAY), ..Recipe::default() };
    let dataset = generate(&recipe, 6, Rules::CHALLENGE).unwrap();
    assert!(!dataset.key(Rules::STANDARD).contains(&Verdict::Invalid));
    let men = |line: &[u8]| line.iter().filter(|&&square| square != b'.').count();
    for phase in [2..=10, 11..=18, 19..=26, 27..=32] {
        let boards = dataset.iter().filter(|line| phase.contains(&men(line))).count();
        assert!(boards >= 1000, "{boards} boards have {phase:?} men");
    }
    assert!(dataset.iter().filter(|line| line.ends_with(b"RK.")).count() >= 300, "too few have castled");
}

#[test]
fn a_recipe_draws_on_a_file_without_repeating_it() {
    let file = games(4000);
    let known: HashSet<&[u8]> = file.iter().collect();
    let recipe =
        Recipe { file: Some("games.pgn".into()), mix: Mix { invalid: 30, valid: 65, check: 5 }, ..recipe(1000) };
    let generator = Generator::new(&recipe, 2, Rules::CHALLENGE, Some(&file)).unwrap();
    assert_eq!(generator.warnings(), [""; 0]);
    let dataset = generator.dataset().unwrap();
    let (invalid, sound): (Vec<_>, Vec<_>) =
        dataset.iter().partition(|line| reference::verdict(line, Rules::CHALLENGE) == Verdict::Invalid);
    assert_eq!(sound.iter().filter(|line| known.contains(*line)).collect::<HashSet<_>>().len(), 700);
    let distance = |a: &[u8], b: &[u8]| a.iter().zip(b).filter(|(a, b)| a != b).count();
    let changed = invalid.into_iter().filter(|line| line.len() == 64).take(50);
    let near = changed.filter(|line| known.iter().any(|board| distance(line, board) <= 9));
    assert!(near.count() >= 40, "only the boards with many men too many are far from the file's");
}

#[test]
fn a_file_that_falls_short_is_named() {
    let recipe = Recipe { file: Some("opening.pgn".into()), ..recipe(100) };
    let lacking = Generator::new(&recipe, 1, Rules::CHALLENGE, Some(&games(2))).err().unwrap();
    assert!(lacking.to_string().contains("no board with the verdict C"));
    let recipe = Recipe { mix: Mix { invalid: 1, valid: 1, check: 0 }, ..recipe };
    let generator = Generator::new(&recipe, 1, Rules::CHALLENGE, Some(&games(2))).unwrap();
    assert!(generator.warnings()[0].contains("only 2"));
    assert_eq!(generator.dataset().unwrap().len(), 100);
}

#[test]
fn impossible_recipes_are_refused() {
    let cases = [
        (recipe(0), "count"),
        (Recipe { generator: Some(3), ..recipe(9) }, "generators 1 to 2"),
        (recipe(60_000_000), "50000000"),
        (Recipe { mix: Mix { invalid: 0, valid: 0, check: 0 }, ..recipe(9) }, "`mix`"),
        (Recipe { sources: Some(Sources { play: 0, ..Sources::PLAY }), ..recipe(9) }, "`sources`"),
        (Recipe { sources: Some(Sources { file: 1, ..Sources::PLAY }), ..recipe(9) }, "`file`"),
        (Recipe { faults: Some(vec![]), ..recipe(9) }, "`faults`"),
        (Recipe { faults: Some(vec![Fault::ImpossibleCheck]), ..recipe(9) }, "impossible-check"),
    ];
    for (recipe, word) in cases {
        assert!(generate(&recipe, 1, Rules::CHALLENGE).unwrap_err().to_string().contains(word), "{word}");
    }
}
