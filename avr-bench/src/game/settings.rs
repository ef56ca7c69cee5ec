//! Checks the UCI options that the user sets against those that an engine offers.
//!
//! Engines ignore a setting that they cannot use, and the match would then measure something else than it says.

/// The options that an engine offers, each as the text after `option name`.
pub(super) struct Offers<'a>(pub(super) &'a [String]);

impl Offers<'_> {
    /// Says why one of these names and values would have no effect, if one would not. `engine` is its `id name`.
    pub(super) fn check(&self, engine: &str, settings: &[(String, String)]) -> Result<(), String> {
        let setting = |wanted: &str| settings.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        for (name, value) in settings {
            self.check_value(name, value)?;
            if let Some((_, first)) = setting(name).filter(|(_, first)| first != value) {
                return Err(format!("its option {name} is set to both {first:?} and {value:?}; give it once"));
            }
        }
        let is_on = |name| {
            let value = setting(name).map(|(_, value)| value.as_str());
            value.or_else(|| word_after(self.terms(name)?, "default")) == Some("true")
        };
        let is_limited = is_on("UCI_LimitStrength");
        if setting("UCI_Elo").is_some() && self.terms("UCI_LimitStrength").is_some() && !is_limited {
            return Err("its option UCI_Elo has no effect alone; set UCI_LimitStrength=true too".to_owned());
        }
        if setting("Skill Level").is_some() && is_limited && engine.starts_with("Stockfish") {
            return Err("its option Skill Level has no effect under UCI_LimitStrength; leave one out".to_owned());
        }
        if setting("Ponder").is_some() && is_on("Ponder") {
            return Err("its option Ponder has no effect, since a match lets nobody ponder; leave it out".to_owned());
        }
        Ok(())
    }

    fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|line| line.split_once(" type "))
    }

    /// An option's type, default and range.
    fn terms(&self, option: &str) -> Option<&str> {
        self.all().find(|(name, _)| name.eq_ignore_ascii_case(option)).map(|(_, terms)| terms)
    }

    fn check_value(&self, option: &str, value: &str) -> Result<(), String> {
        let Some(terms) = self.terms(option) else {
            let names: Vec<&str> = self.all().map(|(name, _)| name).collect();
            let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            return Err(format!("it has no option {option:?}; it offers {names}"));
        };
        let limit = |name| word_after(terms, name)?.parse::<i64>().ok();
        let choices: Vec<&str> = terms.split(" var ").skip(1).map(str::trim).collect();
        let wanted = match (terms.split(' ').next(), limit("min"), limit("max")) {
            (Some("check"), ..) if !["true", "false"].contains(&value) => "true or false".to_owned(),
            (Some("combo"), ..) if !choices.iter().any(|choice| choice.eq_ignore_ascii_case(value)) => {
                choices.join(" or ")
            }
            (_, Some(least), Some(most)) if !value.parse().is_ok_and(|value| (least..=most).contains(&value)) => {
                format!("a whole number from {least} to {most}")
            }
            _ => return Ok(()),
        };
        Err(format!("its option {option} takes {wanted}, not {value:?}"))
    }

    /// A name or a choice as the engine spells it, since many engines heed the case although they should not.
    pub(super) fn spelling<'a>(&'a self, option: &'a str, value: &'a str) -> (&'a str, &'a str) {
        let Some((name, terms)) = self.all().find(|(name, _)| name.eq_ignore_ascii_case(option)) else {
            return (option, value);
        };
        let mut choices = terms.split(" var ").skip(1).map(str::trim);
        (name, choices.find(|choice| choice.eq_ignore_ascii_case(value)).unwrap_or(value))
    }
}

fn word_after<'a>(terms: &'a str, name: &str) -> Option<&'a str> {
    terms.split_whitespace().skip_while(|&word| word != name).nth(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_that_would_have_no_effect_is_refused() {
        let offered = [
            "Style type combo default Solid var Solid var Very Risky",
            "UCI_LimitStrength type check default false",
            "UCI_Elo type spin default 1350 min 1350 max 2850",
            "Skill Level type spin default 20 min 0 max 20",
            "Ponder type check default false",
        ]
        .map(str::to_owned);
        let check = |settings: &str| {
            let pairs = settings.split(',').filter_map(|setting| setting.split_once('='));
            let pairs: Vec<_> = pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
            Offers(&offered).check("Stockfish 15.1", &pairs)
        };
        for settings in ["style=very risky", "UCI_Elo=1500,UCI_LimitStrength=true", "Skill Level=3,Ponder=false"] {
            assert_eq!(check(settings), Ok(()));
        }
        for (settings, words) in [
            ("Style=Riksy", "takes Solid or Very Risky"),
            ("UCI_Elo=1500", "UCI_LimitStrength=true"),
            ("uci_elo=1500,UCI_LimitStrength=false", "UCI_LimitStrength=true"),
            ("UCI_LimitStrength=true,Skill Level=3", "no effect"),
            ("Skill Level=3,skill level=4", "give it once"),
            ("Ponder=true", "no effect"),
            ("Ponder=yes", "true or false"),
        ] {
            assert!(check(settings).is_err_and(|reason| reason.contains(words)), "{settings}");
        }
        assert_eq!(Offers(&offered).spelling("style", "very risky"), ("Style", "Very Risky"));
    }
}
