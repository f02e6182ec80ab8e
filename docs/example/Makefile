TARGET ?= x86-64

demo: main.c gen/field.S gen/compiler.txt
	$(CC) $(CFLAGS) -Igen main.c gen/field.S -o $@

# The folder gen is the build's own, so --force may replace its files when the prime changes.
gen/field.S: field.toml gen/target.txt
	fieldsmith generate $< --target $(TARGET) -o gen --force

# Make sees only the times of files. So each setting has a file, rewritten when the setting changes.
gen/target.txt: export SETTING = $(TARGET)
gen/compiler.txt: export SETTING = $(CC) $(CFLAGS)
gen/target.txt gen/compiler.txt: FORCE
	@mkdir -p gen
	@echo "$$SETTING" | cmp -s - $@ || echo "$$SETTING" > $@

check: demo
	fieldsmith generate field.toml --target $(TARGET) -o gen --check
	fieldsmith verify gen/*.json --junit results.xml

.PHONY: check FORCE
