//! A program for a machine with no system. It only has to link.
#![no_std]
#![no_main]

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

#[no_mangle]
extern "C" fn _start(x: &mut [f::Element; 8]) {
    x[0] = f::xdbl(x)[0] * x[1].invert_or_zero();
}
