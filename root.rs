#![no_std] pub mod f; #[no_mangle] pub unsafe fn g(a:*mut u32,b:*mut u32,c:*mut u32){f::f_mul(a,b,c)}
