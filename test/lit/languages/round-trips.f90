! An internal write and a read of the same text lose the derivative.
! REQUIRES: flang
! RUN: for f in scalar array; do %exits 1 irxc %s --grad $f --wrt x -o %t.o 2>&1 | FileCheck %s || exit 1; done
! RUN: irxc check %s --grad logged --wrt x
! CHECK: round-trips.f90:{{.*}}: error: this reads a number from text that was printed from values with derivatives

real(8) function scalar(x)
  real(8) :: x, back
  character(40) :: text
  write (text, '(es25.17)') x * x
  read (text, *) back
  scalar = x * back
end

real(8) function array(x)
  real(8) :: x, back(2)
  character(80) :: text, copy
  write (text, *) [x, x * x]
  copy = trim(adjustl(text))
  read (copy, *) back
  array = x * sum(back)
end

real(8) function logged(x)
  real(8) :: x, factor
  integer :: step
  character(40) :: text
  logged = x
  do step = 1, 5
    write (text, *) step
    read (text, *) factor
    logged = logged * factor
    write (text, *) logged
    write (0, *) trim(text)
  end do
end
