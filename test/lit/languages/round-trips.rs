// A number that is formatted and parsed again has lost its derivative.
// REQUIRES: rustc
// RUN: for f in formatted converted; do %exits 1 irxc %s --grad $f --wrt x -o %t.o 2>&1 | FileCheck %s || exit 1; done
// RUN: irxc check %s --grad logged --wrt x
// CHECK: error: this reads a number from text that was printed from values with derivatives

#[no_mangle]
pub fn formatted(x: f64) -> f64 {
    x * format!("{:.17}", x * x).parse::<f64>().unwrap()
}

#[no_mangle]
pub fn converted(x: f64) -> f64 {
    x * x.to_string().parse::<f64>().unwrap()
}

#[no_mangle]
pub fn logged(mut x: f64) -> f64 {
    let mut log = Vec::new();
    for step in 0..5 {
        x *= format!("{step}.5").parse::<f64>().unwrap();
        log.push(format!("{x}"));
    }
    eprintln!("{log:?}");
    x
}
