//! Reads counts as people type them: `10000`, `10_000` or `1e4`.
//!
//! A flag takes `value_parser = count::parse::<u64>`, or has the type [`Count`], which also sets a limit.
//! In TOML files, [`Config`](crate::config::Config) does the same for every key.

use std::fmt::Display;
use std::str::FromStr;

/// A whole number from 1 to `MOST`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(try_from = "i64")]
pub struct Count<const MOST: usize>(pub usize);

impl<const MOST: usize> TryFrom<i64> for Count<MOST> {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        let count = usize::try_from(number).ok().filter(|count| (1..=MOST).contains(count));
        count.map(Self).ok_or_else(|| format!("give a whole number from 1 to {MOST}"))
    }
}

impl<const MOST: usize> FromStr for Count<MOST> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse(text).unwrap_or(0_i64).try_into()
    }
}

/// A count of any integer type, such as `u64` or `NonZero<usize>`.
pub fn parse<T: FromStr<Err: Display>>(text: &str) -> Result<T, String> {
    let number = whole(text).ok_or("give a whole number, such as 10000, 10_000 or 1e4")?;
    number.to_string().parse().map_err(|error: T::Err| error.to_string())
}

/// A count of at least 1, for a field that is a plain `u64`.
pub fn positive(text: &str) -> Result<u64, String> {
    parse(text).map(std::num::NonZero::get)
}

/// A point needs an exponent, since `10.000` is ten in some countries and ten thousand in others.
fn whole(text: &str) -> Option<u128> {
    let text = text.trim().replace('_', "");
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else { return text.parse().ok() };
    let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let decimals = decimals.trim_end_matches('0');
    let zeros = exponent.parse::<u32>().ok()?.checked_sub(decimals.len().try_into().ok()?)?;
    format!("{units}{decimals}").parse::<u128>().ok()?.checked_mul(10_u128.checked_pow(zeros)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_exact() {
        for text in ["2500000", "2_500_000", "25e5", "2.5e6", "2.50E+06", " +2500000 "] {
            assert_eq!(parse(text), Ok(2_500_000_u64), "{text}");
        }
        assert_eq!(parse("1.8446744073709551615e19"), Ok(u64::MAX));
    }

    #[test]
    fn what_is_not_a_count_is_refused() {
        for text in ["", "_", "e6", "1e", "-1", "1.25e1", "1e-1", "10.000", "10,000", "1e20", "1e999", "inf", "ten"] {
            assert!(parse::<u64>(text).is_err(), "{text}");
        }
        assert!(parse::<std::num::NonZero<u8>>("0e3").is_err() && "1e3".parse::<Count<999>>().is_err());
    }
}
