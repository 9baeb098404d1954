//! Runs the scanner with the best instructions that this processor has. This is the project's only
//! `unsafe`: the same safe code is compiled twice, and one copy may only be called after a check.

/// Calls `work`, which must be inlined all the way down to gain anything.
#[inline(always)]
pub(super) fn with_best_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
        {
            // SAFETY: the processor has each feature that `with_avx2` is compiled with.
            #[expect(unsafe_code)]
            return unsafe { with_avx2(work) };
        }
    }
    work()
}
