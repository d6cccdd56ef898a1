! A derived type that is written as bytes and read again has lost its derivatives.
! refuse: may be read back
function f(x, n) bind(c) result(y)
  use iso_c_binding
  integer(c_int), value :: n
  real(c_double), intent(in) :: x(n)
  real(c_double) :: y
  type state
    real(c_double) :: position
    integer :: step
  end type
  type(state) :: saved, back
  saved = state(x(1), n)
  open(10, status='scratch', form='unformatted')
  write(10) saved
  rewind(10)
  read(10) back
  close(10)
  y = back%position * x(1)
end function
