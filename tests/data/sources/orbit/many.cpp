#include <mpi.h>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <mutex>
#include <stdexcept>
int g; std::mutex a,b;
void* leakA(){ return malloc(40);} void* leakB(){ void** p=(void**)malloc(16); *p=malloc(7); return p;}
int main(int c,char**v){ MPI_Init(&c,&v); int r; MPI_Comm_rank(MPI_COMM_WORLD,&r); MPI_Barrier(MPI_COMM_WORLD);
if(!strcmp(v[1],"df")){ char*p=(char*)malloc(8); free(p);
 free(p);}
if(!strcmp(v[1],"mix")){ char*p=(char*)malloc(8); if(r%2){free(p); p[0]=1;}
 else g=p[8];
 int s[4]; s[c+2]=1; }
if(!strcmp(v[1],"leak")){ leakA(); if(r%2) leakB(); }
if(!strcmp(v[1],"race")){ std::thread t([]{g++;});
 g++; t.join(); a.lock(); b.lock(); b.unlock(); a.unlock(); b.lock(); a.lock(); a.unlock(); b.unlock(); }
if(!strcmp(v[1],"throw")) throw std::runtime_error("bad mesh");
if(!strcmp(v[1],"segv")) *(volatile int*)0=1;
MPI_Finalize(); }
