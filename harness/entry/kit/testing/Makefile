# The kit's Makefile. `make test` tests your entry against the samples, and `make` only compiles it.
# Name your source files here, or give them as in: make test ENTRY=mine.c
ENTRY = <entry>

# If you change these and hand in this file, the judge compiles ENTRY with them.
CFLAGS = -O2 -Wall
CXXFLAGS = -O2 -Wall -std=gnu++20
RUSTFLAGS = -C opt-level=3 --edition 2021

# The extension of the first file chooses among the rules below. To test a program, give RUN, as in: make test RUN=./mine
KIND = $(if $(RUN),program,$(subst .,,$(suffix $(firstword $(ENTRY)))))
OBJECTS = $(addsuffix .o,$(basename $(ENTRY)))
FIRMWARE = $(if $(filter avr/%,$(ENTRY)),-DFIRMWARE $(AVR_RULES))
AVR_RULES = <avr_rules>

all: compile-$(KIND)
	@echo "To test it, run: make test"
test: test-$(KIND)

compile-c compile-cpp compile-cc: $(OBJECTS)
test-c: $(OBJECTS)
	$(CC) $(CFLAGS) $(FIRMWARE) -I. test.c $(OBJECTS) -o samples -lm
	./samples
test-cpp test-cc: $(OBJECTS)
	$(CXX) $(CXXFLAGS) $(FIRMWARE) -I. $(OBJECTS) -x c++ test.c -o samples
	./samples
%.o: %.c always
	$(CC) $(CFLAGS) $(FIRMWARE) -I. -c $< -o $@
%.o: %.cpp always
	$(CXX) $(CXXFLAGS) -I. -c $< -o $@
%.o: %.cc always
	$(CXX) $(CXXFLAGS) -I. -c $< -o $@

compile-rs:
	rustc $(RUSTFLAGS) --crate-type rlib --crate-name entry $(firstword $(ENTRY))
test-rs: compile-rs
	rustc $(RUSTFLAGS) --extern entry=libentry.rlib test.rs -o samples
	./samples

compile-py:
test-py: piped
	python3 drivers/driver.py $(firstword $(ENTRY)) boards.txt | ./samples

# The class that has the function.
CLASS = Starter
compile-java:
	javac -d .classes $(ENTRY) drivers/Driver.java
test-java: compile-java piped
	java -cp .classes boardjudge.Driver $(CLASS) boards.txt | ./samples

compile-cs:
	mcs -optimize+ -unsafe -main:BoardJudge.Driver -out:.entry.exe $(ENTRY) drivers/Driver.cs
test-cs: compile-cs piped
	mono .entry.exe boards.txt | ./samples

compile-program:
test-program: piped
	$(RUN) boards.txt <boards.txt | ./samples
piped:
	$(CC) -DPIPED -I. test.c -o samples

clean:
	rm -rf $(OBJECTS) samples samples.exe libentry.rlib .classes .entry.exe

.PHONY: all test clean piped always
