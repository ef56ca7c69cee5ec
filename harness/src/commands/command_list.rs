//! Groups the commands in `boardjudge --help` by reader, which clap cannot do by itself.

use clap::Command;

/// Each heading, and its commands in order of use. A command that is not named here is listed under `OTHER`.
const GROUPS: &[(&str, &[&str])] = &[
    ("To start", &["demo", "doctor"]),
    (
        "For organisers and teachers",
        &["init", "import", "serve", "judge", "merge", "score", "rejudge", "audit", "standings", "grades", "export"],
    ),
    ("For engineers", &["check", "bench", "validate"]),
    ("For maintainers", &["compare", "report"]),
    ("For embedded developers", &["avr", "play", "sketch", "match"]),
    ("For working with boards", &["generate", "convert", "summary", "explain"]),
];
const OTHER: &str = "Other commands";

/// Replaces the one list of commands in the help of `program` with a list for each group.
pub(super) fn grouped(program: Command) -> Command {
    let style = *program.get_styles().get_header();
    let mut sections = Vec::new();
    for heading in GROUPS.iter().map(|(heading, _)| *heading).chain([OTHER]) {
        let commands = program.get_subcommands().filter_map(|command| {
            let (group, order) = place(command.get_name());
            (group == heading).then(|| command.clone().display_order(order))
        });
        let list = Command::new("group")
            .max_term_width(110)
            .disable_help_subcommand(true)
            .help_template("{subcommands}")
            .subcommands(commands)
            .render_help();
        sections.push(format!("{style}{heading}:{style:#}\n{}", list.ansi()));
    }
    sections.push(format!("{style}Options:{style:#}\n"));
    let opening = "{about-with-newline}\n{usage-heading} {usage}\n\n";
    program.help_template([opening, sections.join("\n").as_str(), "{options}{after-help}"].concat())
}

/// A command's heading, and its position under that heading.
fn place(name: &str) -> (&'static str, usize) {
    GROUPS
        .iter()
        .find_map(|(heading, names)| Some((*heading, names.iter().position(|known| *known == name)?)))
        .unwrap_or((OTHER, 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_command_is_listed_once_even_if_no_group_names_it() {
        let commands = ["novel", "judge", "init", "avr"].map(|name| Command::new(name).about("Does it"));
        let help = grouped(Command::new("program").subcommands(commands)).render_help().to_string();
        for section in [
            "For organisers and teachers:\n  init   Does it\n  judge  Does it\n\n",
            "For embedded developers:\n  avr  Does it\n\n",
            "Other commands:\n  novel  Does it\n\nOptions:\n",
        ] {
            assert!(help.contains(section), "{help}");
        }
        assert_eq!(help.matches("Does it").count(), 4, "{help}");
    }
}
