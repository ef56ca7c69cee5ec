use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const TIME: &str = "Time To Validate = 0.000153 seconds";

fn spelt(answers: &Answers) -> String {
    answers.letters.iter().map(|letter| letter.map_or('?', |verdict| verdict.letter().into())).collect()
}

#[track_caller]
fn reads(file: &str, letters: &str) -> Answers {
    let answers = Answers::read(file.as_bytes(), letters.len());
    assert_eq!(spelt(&answers), letters, "{file:?}");
    answers
}

#[test]
fn the_written_form_is_the_challenges() {
    let mut file = Vec::new();
    write(&mut file, Duration::from_micros(153), &[Verdict::Valid; 52]).unwrap();
    assert_eq!(String::from_utf8(file).unwrap(), format!("{TIME}\n{}\nVV\n", "V".repeat(50)));
}

#[test]
fn every_layout_gives_the_same_answers_and_no_warning() {
    let layouts = [
        "TIME\nIVCV\nVI\n",
        "TIME\r\nIVCV\r\nVI",
        "TIME\rIVCV\rVI\r",
        "TIME\n\rIVCV\n\rVI\n\r",
        "\u{feff}TIME\nivcV\nvi\n\x1a",
        "I V C\n\n\nV,V, I,\nTIME\n",
        "I\nV\nC\nV\nV\nI\nTIME",
        "Vic's Invalid/Valid/Check answers\n-------\nTIME\nIVCVVI\n",
        "verdict\nTIME\nI\tV\tC\tV\tV\tI\n",
        "\"TIME\";;\nI;V;C\n;;\n\"V\";\"V\";\"I\"\n",
        "TIME,,\n\"IVCV\",,\n\"VI\",,\n",
        "['I', 'V', 'C', 'V', 'V', 'I']\nTIME\n",
        "IVCV\nVITIME\n",
        "TIMEIVCV\nVI\n",
    ];
    for layout in layouts {
        let answers = reads(&layout.replace("TIME", TIME), "IVCVVI");
        assert_eq!((answers.claimed, answers.warnings), (Some(Duration::from_micros(153)), vec![]), "{layout:?}");
    }
}

#[test]
fn utf16_is_read_with_or_without_its_mark() {
    for mark in ["\u{feff}", ""] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let file: Vec<u8> = format!("{mark}Time: 5 µs\r\nIVC\r\n").encode_utf16().flat_map(order).collect();
            let answers = Answers::read(&file, 3);
            assert_eq!((spelt(&answers).as_str(), answers.claimed), ("IVC", Some(Duration::from_micros(5))));
        }
    }
}

#[test]
fn times_are_read_in_any_notation() {
    let lines = [
        ("Time To Validate = 0,000153 seconds", 153_000),
        ("TIME TO VALIDATE=1.53E-04 SECONDS", 153_000),
        ("Time To Validate = 1,53e-4 s", 153_000),
        ("Time To Validate = .000153", 153_000),
        ("Time To Validate = 0.153 milliseconds", 153_000),
        ("Time To Validate = 153 microseconds", 153_000),
        ("Time To Validate = 153,000.0 ns", 153_000),
        ("Time To Validate = 1.153.000 nsec", 1_153_000),
        ("Time To Validate = 00:01:00.0001530", 60_000_153_000),
        ("Time to validate 10000 boards: 153us", 153_000),
        ("Time (ms): 2", 2_000_000),
        ("C version took 1m 2.5s", 62_500_000_000),
        ("Validated in 3 ms", 3_000_000),
        ("0.5 s", 500_000_000),
        ("0.25", 250_000_000),
        ("Time To Validate = 0.000000 seconds", 0),
    ];
    for (line, nanoseconds) in lines {
        assert_eq!(reads(&format!("{line}\nIVC\n"), "IVC").claimed, Some(Duration::from_nanos(nanoseconds)), "{line}");
    }
}

#[test]
fn a_figure_that_is_no_time_is_not_claimed() {
    for figure in ["-0.5 seconds", "nan seconds", "inf seconds", "1e999 seconds", "153 ticks", "seconds"] {
        let answers = reads(&format!("Time To Validate = {figure}\nIVC\n"), "IVC");
        assert_eq!(answers.claimed, None, "{figure}");
        assert!(answers.warnings[0].contains("holds no time"));
    }
    assert_eq!(reads("Time trial 2007\nIVC\n", "IVC").claimed, None);
}

#[test]
fn the_time_line_outranks_other_figures() {
    let answers = reads(&format!("Read the boards in 9 ms\nIVC\n{TIME}\nTotal time: 2 s\n"), "IVC");
    assert_eq!(answers.claimed, Some(Duration::from_micros(153)));
}

#[test]
fn titles_are_never_answers() {
    let titles =
        ["Results", "CIVIC", "Vivi", "IVC v2", "2007", "I = Invalid, V = Valid, C = Check", "Vivic by Al", "答案"];
    for title in titles {
        for body in ["IVCVVIIV\nIVCVVIIV\nI", "IVCVVIIVIVCVVIIVI", &"IVCVVIIVIVCVVIIVI".replace("", "\n")] {
            reads(&format!("{title}\n{body}\n"), "IVCVVIIVIVCVVIIVI");
        }
    }
    reads("CIVIC\nIVCVVIIVIVCV\nVIIVI\n", "IVCVVIIVIVCVVIIVI");
    assert_eq!(spelt(&Answers::read(b"Civil\nIVCVVIIVIVCV\nVI", 100)), "IVCVVIIVIVCVVI");
    reads("Validating... IVCVVIIVIVCVVIIVI", "IVCVVIIVIVCVVIIVI");
    reads("Answers: IVCVVIIVIVCVVIIVI", "IVCVVIIVIVCVVIIVI");
}

#[test]
fn a_stray_character_is_one_wrong_answer() {
    for stray in ["X", "?", "7", "s", "-", ";", "é", "\0", "♞"] {
        let answers = reads(&format!("IV{stray}V\nVVCC\n"), "IV?VVVCC");
        assert_eq!(answers.warnings, ["1 stray character, each one wrong answer; the first is answer 3"]);
    }
    reads("X\nV\n?\nI\n", "?V?I");
    reads("XXXV\nVVCC\nVXYZ\n----\nXY\n", "???VVVCCV?????????");
}

#[test]
fn missing_and_extra_answers_are_counted() {
    assert_eq!(Answers::read(b"IVC", 5).warnings, ["3 answers for 5 boards: 2 missing, earning 0"]);
    assert_eq!(Answers::read(b"IVC\nIVC", 3).warnings, ["6 answers for 3 boards: 3 extra, ignored"]);
    assert!(Answers::read(b"Valid\nInvalid\n", 2).warnings[0].contains("only text"));
}

#[test]
fn a_remark_among_the_rows_moves_no_answer() {
    let answers = reads("IVCV\nstill working, be patient\nVI\n", "IVCVVI");
    assert_eq!(answers.warnings, ["1 line of text was not read as answers, from line 2 of the file"]);
}

#[test]
fn a_table_gives_the_answers_of_its_column() {
    let board = "rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR";
    let tables = [
        "id,answer\n1,V\n2,C\n3,I\n".to_owned(),
        "Results 2027;;\n;;\n\"n\";\"verdict\";\"note\"\n0;\"v\";\n1;\"c\";mate\n2;\"i\";\n".to_owned(),
        "1.0,V\n2.0,C\n3.0,I\n".to_owned(),
        format!("{TIME}\n1: V\n2: C\n3: I\n"),
        format!(" 9 V\n10 C\n11 I\n{TIME}\n"),
        format!("V\t{board}\nC\t{board}\nI\t\n"),
        format!("board,answer\n{board},V\n{board},C\nk,V,K,I\n"),
    ];
    for table in tables {
        assert_eq!(reads(&table, "VCI").warnings, [""; 0], "{table:?}");
    }
}

#[test]
fn a_gap_in_a_table_moves_no_answer_and_a_jump_is_named() {
    reads("1,V\n2,\n3,C\n4,maybe\n5,I\n", "V?C?I");
    assert!(reads("1,V\n3,C\n2,I\n", "VCI").warnings[0].contains("do not go up by one at line 2"));
}

#[test]
fn a_nul_ends_a_string_unless_it_fills_the_place_of_an_answer() {
    reads("IVC\0\nVVC\0\n", "IVCVVC");
    reads("IVC\n\0VVC\n\0", "IVCVVC");
    reads("IVC\0\nVVCC\n", "IVC?VVCC");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn rows_of_any_width_read_back(letters in "[IVC]{1,300}", width in 1..80_usize, gap in "( |,|, )?") {
        let row = |row: &[char]| row.iter().map(char::to_string).collect::<Vec<_>>().join(&gap) + "\n";
        let rows: String = letters.chars().collect::<Vec<_>>().chunks(width).map(row).collect();
        reads(&format!("Validator results\n{rows}{TIME}\n"), &letters);
    }

    #[test]
    fn no_text_panics(file in "(time|Time To Validate|[IVCes0-9.,:=+ \n\"-]|µs|é|\\PC){0,60}", boards in 0..20_usize) {
        prop_assert!(Answers::read(file.as_bytes(), boards).letters.len() <= file.chars().count());
    }
}
