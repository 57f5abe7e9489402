extern "C" int run_first();
extern "C" int run_second();

int main() {
  const int status = run_first();
  return status != 0 ? status : run_second();
}
