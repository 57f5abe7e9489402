// error: the device must be able to test this condition
#include <sluice/sluice.hpp>

using namespace sluice;

void loop(recording& work, double error) { work.run_while(error > 1e-9); }
