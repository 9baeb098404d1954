//! Rules about `tel:` (RFC 3966) and `mailto:` (RFC 6068) addresses. They accept what phones and mail
//! programs accept beyond the RFCs, such as spaces in a number.

use linkproof_files::decoded_path;
use linkproof_site::{LinkId, Outcome, Verdict, up_to};

use super::definition::{Check, Definition, JudgedSite, Level, RuleText};

pub(super) const INVALID_TEL: Definition = Definition {
    text: RuleText {
        name: "invalid-tel",
        level: Level::Warning,
        summary: "A `tel:` address that cannot be dialled.",
        explanation: "A number is digits with `+-.()` and spaces. iOS will not dial one with `*` or `#`.",
        example: r#"<a href="tel:call us">"#,
    },
    checks: &[Check::Link(|site, link| check_address(site, link, "tel:", tel_fault))],
};

pub(super) const INVALID_MAILTO: Definition = Definition {
    text: RuleText {
        name: "invalid-mailto",
        level: Level::Warning,
        summary: "A `mailto:` address that cannot be mailed.",
        explanation: "Each recipient must be `local@domain`, with commas between them. There may be \
            none.",
        example: r#"<a href="mailto:team.example.org">"#,
    },
    checks: &[Check::Link(|site, link| check_address(site, link, "mailto:", mailto_fault))],
};

fn check_address(
    site: &JudgedSite<'_>,
    id: LinkId,
    scheme: &str,
    fault_of: fn(&str) -> Option<&'static str>,
) -> Option<String> {
    let link = site.graph.link(id);
    // Testing the scheme first avoids building the URL twice.
    if *site.verdicts.get(id) != Verdict::External
        || site.graph.outcome(link.target) != Outcome::Contact
        || !site.graph.target_text(link.target).starts_with(scheme)
    {
        return None;
    }
    let url = site.graph.display_url(&link)?;
    Some(format!("{url} {}", fault_of(url.strip_prefix(scheme)?)?))
}

/// The reason why `address`, the text after `tel:`, cannot be dialled.
fn tel_fault(address: &str) -> Option<&'static str> {
    let number = decoded_path(up_to(address, *b";?"));
    let number = number.trim_start_matches('/').trim();
    let digits = number.trim_start_matches('(').strip_prefix('+').unwrap_or(number);
    // A comma, `p` or `w` is a pause.
    let is_dialled = |c: char| c.is_ascii_digit() || c.is_whitespace() || "-.()/,pwPW".contains(c);
    if digits.contains(['*', '#']) {
        Some("holds * or #, which iOS will not dial")
    } else if !digits.contains(|c: char| c.is_ascii_digit()) {
        Some("has no number")
    } else {
        (!digits.chars().all(is_dialled))
            .then_some("holds characters that are no part of a phone number")
    }
}

/// The reason why `address`, the text after `mailto:`, is not a valid list of recipients.
fn mailto_fault(address: &str) -> Option<&'static str> {
    let recipients = decoded_path(up_to(address, *b"?#"));
    let mut in_quotes = false;
    let mut list = recipients.split(|c| {
        in_quotes ^= c == '"';
        matches!(c, ',' | ';') && !in_quotes
    });
    list.any(|recipient| !recipient.trim().is_empty() && !is_mailbox(recipient.trim()))
        .then_some("has a recipient that is not local@domain")
}

fn is_mailbox(recipient: &str) -> bool {
    let named = recipient.strip_suffix('>').and_then(|rest| rest.rsplit_once('<'));
    let Some((local, domain)) = named.map_or(recipient, |(_, address)| address).rsplit_once('@')
    else {
        return false;
    };
    let is_atom = |c: char| {
        c.is_ascii_alphanumeric()
            || !(c.is_whitespace() || c.is_control() || "()<>[]:;@\\,\"".contains(c))
    };
    let is_label = |label: &str| {
        !label.is_empty()
            && label.chars().all(|c| !c.is_ascii() || c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    let is_wrapped =
        |text: &str, open, close| text.len() > 2 && text.starts_with(open) && text.ends_with(close);
    (is_wrapped(local, '"', '"') || (!local.is_empty() && local.chars().all(is_atom)))
        && (is_wrapped(domain, '[', ']') || domain.split('.').all(is_label))
}

#[cfg(test)]
mod tests {
    #[test]
    fn phone_numbers() {
        for good in [
            "+1-408-555-0100",
            "+44%2020%207946%200000",
            "(+47) 555.01",
            "7042;phone-context=example.org",
            "555,,12",
            "911",
        ] {
            assert_eq!(super::tel_fault(good), None, "{good}");
        }
        for bad in ["", "+", "call%20me", "1-800-FLOWERS", "*123", "123#", "123%23", "1+2"] {
            assert!(super::tel_fault(bad).is_some(), "{bad}");
        }
    }

    #[test]
    fn mail_addresses() {
        for good in [
            "",
            "?subject=a@@",
            "a%40example.org",
            "a@x.org,%20b+c@y.org",
            "%22a,b%22@x.org",
            "Ann <a@x.org>",
            "root@[::1]",
            "é@bücher.test",
        ] {
            assert_eq!(super::mailto_fault(good), None, "{good}");
        }
        for bad in [
            "nobody",
            "a@",
            "@x.org",
            "a@x..org",
            "a b@x.org",
            "a@x.org&subject=b",
            "a@x.org,b",
            "mailto:a@x.org",
        ] {
            assert!(super::mailto_fault(bad).is_some(), "{bad}");
        }
    }
}
