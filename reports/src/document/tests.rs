use super::*;

const HOSTILE: &str = "=1+1|<b>\x1b[2J\u{202e}\n*x*";

fn table(name: &str) -> Table {
    let mut table = Table::new([Column::text("entry"), Column::number("points"), Column::number("time").page_only()]);
    table.row([Cell::text(name), Cell::count(122_500), Cell::duration(-1500.0)]);
    table
}

fn hostile() -> Document {
    let mut chart = Chart::new(Axis::labelled(HOSTILE, &[HOSTILE.to_owned()]), Axis::linear(HOSTILE, 0.0, 0.0));
    chart.legend(0, HOSTILE).point(0, 0.0, f64::NAN, HOSTILE).label(0.0, 0.0, HOSTILE).mark(0.0, HOSTILE);
    let mut document = Document::new(HOSTILE);
    document.subtitle(HOSTILE).heading(HOSTILE).paragraph(HOSTILE).warning(HOSTILE).list([HOSTILE]);
    document.answer(HOSTILE).cautions([HOSTILE]).heading(HOSTILE).heading(HOSTILE);
    document.facts([(HOSTILE, HOSTILE)]).table(table(HOSTILE)).chart(&chart, HOSTILE);
    document
}

#[test]
fn csv_has_bare_numbers_and_no_formula() {
    assert_eq!(table("=1+1").csv(), "entry,points,time\n'=1+1,122500,-1500\n");
    assert_eq!(table(" @a,\"b\"").csv(), "entry,points,time\n\"' @a,\"\"b\"\"\",122500,-1500\n");
}

#[test]
fn csv_has_a_byte_order_mark_only_beyond_ascii() {
    assert!(table("Zoë").csv().starts_with("\u{feff}entry,"));
}

#[test]
fn terminal_columns_line_up() {
    assert_eq!(table("名前").terminal(), "entry   points\n--------------\n名前   122,500\n");
}

#[test]
fn text_stays_text_in_every_form() {
    let document = hostile();
    for rendered in [document.terminal(), document.markdown(), document.html()] {
        assert!(!rendered.contains(['\x1b', '\u{202e}']) && !rendered.contains("\n*x"), "{rendered}");
    }
    assert!(!document.html().contains("|<b>") && !document.html().contains("NaN"));
    assert!(document.markdown().contains(r"| =1+1\|&lt;b&gt;\\u{1b}\[2J\\u{202e}\\n\*x\* | 122,500 |"));
}

#[test]
fn a_log_cannot_close_its_own_fence() {
    assert_eq!(Document::new("").preformatted("```\n# out").markdown(), "````text\n```\n# out\n````\n");
}

#[test]
fn only_the_page_goes_past_the_summary() {
    let mut document = Document::new("title");
    document.paragraph("short").end_summary().paragraph("at length");
    assert_eq!(document.terminal(), "title\n\nshort\n");
    assert!(document.html().contains("<p>at length</p>"));
}

#[test]
fn words_between_backticks_are_code_and_stay_text() {
    let page = Document::new("").paragraph("Run `a <b>`, not `c' or `d'.").html();
    assert!(page.contains("<p>Run <code>a &#60;b&#62;</code>, not `c&#39; or `d&#39;.</p>"), "{page}");
}

#[test]
fn a_page_opens_with_its_answer_and_says_it_once() {
    let mut document = Document::new("title");
    document.paragraph("Ann wins.").not_on_page().answer("Ann wins.").cautions(["It was noisy."]);
    assert_eq!(document.terminal(), "title\n\nAnn wins.\n");
    assert_eq!(["Ann wins.", "It was noisy."].map(|words| document.html().matches(words).count()), [1, 1]);
}
