! A wave on a line, with OpenMP. "wave FAULT RANK" plants one fault on that rank.
module stepping
  implicit none
contains
  subroutine advance(u, v, last, dx)
    real(8), intent(in) :: u(:), dx
    real(8), intent(inout) :: v(:)
    integer, intent(in) :: last
    integer :: i
    !$omp parallel do
    do i = 2, last
      v(i) = v(i) + (u(i + 1) - 2 * u(i) + u(i - 1)) / dx
    end do
  end subroutine
end module

program wave
  use mpi
  use stepping
  implicit none
  integer, parameter :: n = 64
  integer :: rank, chosen, error, i
  real(8) :: u(n), v(n), energy
  character(16) :: fault, word

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call get_command_argument(1, fault)
  call get_command_argument(2, word)
  read (word, *) chosen
  if (rank /= chosen) fault = ''
  u = [(real(i * i, 8), i = 1, n)]
  v = 0
  call advance(u, v, merge(n, n - 1, fault == 'bounds'), merge(0d0, 1d0, fault == 'divide'))
  call MPI_Allreduce(sum(v), energy, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
  if (rank == 0) print *, 'energy', energy
  call MPI_Finalize(error)
end program
