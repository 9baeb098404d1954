//! Searches that look at sixteen bytes at once. Tags are too close together to repay a call into
//! `memchr`, so the first blocks are searched inline.

use wide::u8x16;

const WIDTH: usize = 16;

/// The first `needle` at or after `from`.
#[inline(always)]
pub(super) fn find(bytes: &[u8], from: usize, needle: u8) -> Option<usize> {
    let rest = bytes.get(from..)?;
    let Some(([first, second], far)) =
        rest.as_chunks::<WIDTH>().0.split_first_chunk().map(|(near, _)| (near, 2 * WIDTH))
    else {
        return memchr::memchr(needle, rest).map(|at| from + at);
    };
    let hits =
        |block: &[u8; WIDTH]| u8x16::from_array(*block).simd_eq(u8x16::splat(needle)).to_bitmask();
    match hits(first) | hits(second) << WIDTH {
        0 => memchr::memchr(needle, &rest[far..]).map(|at| from + far + at),
        mask => Some(from + mask.trailing_zeros() as usize),
    }
}

/// The first white space or one of `stops` at or after `from`, or else the end of `bytes`.
#[inline(always)]
pub(super) fn word_end<const N: usize>(bytes: &[u8], mut from: usize, stops: [u8; N]) -> usize {
    let ends_word = |byte: &u8| byte.is_ascii_whitespace() || stops.contains(byte);
    while let Some(block) = bytes[from..].first_chunk::<WIDTH>() {
        let block = u8x16::from_array(*block);
        let space_or_control = block.min(u8x16::splat(b' ')).simd_eq(block);
        let hits = stops
            .iter()
            .fold(space_or_control, |hits, &stop| hits | block.simd_eq(u8x16::splat(stop)));
        let mask = hits.to_bitmask();
        if mask == 0 {
            from += WIDTH;
            continue;
        }
        from += mask.trailing_zeros() as usize;
        if bytes[from] >= b' ' || bytes[from].is_ascii_whitespace() {
            return from;
        }
        from += 1;
    }
    bytes[from..].iter().position(ends_word).map_or(bytes.len(), |at| from + at)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn agrees_with_a_byte_by_byte_search(text in "([a-zé\\x01]{0,40}[<> \\t\\n\\x0C/]?){0,4}") {
            let bytes = text.as_bytes();
            for from in 0..=bytes.len() {
                let first = |is: fn(u8) -> bool| (from..bytes.len()).find(|&at| is(bytes[at]));
                prop_assert_eq!(super::find(bytes, from, b'<'), first(|byte| byte == b'<'));
                let word_end = first(|byte| b" \t\n\x0C\r/>".contains(&byte)).unwrap_or(bytes.len());
                prop_assert_eq!(super::word_end(bytes, from, [b'/', b'>']), word_end);
            }
        }
    }
}
