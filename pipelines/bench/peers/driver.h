// What the peers' drivers share: the starting spheres, name=value settings, and a clock.
#pragma once

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

struct Sphere {
	double x, y, z, radius;
};

[[noreturn]] inline void fail(const std::string &message)
{
	std::fprintf(stderr, "error: %s\n", message.c_str());
	std::exit(1);
}

// The file has a header, and then the columns x,y,z,radius.
inline std::vector<Sphere> read_spheres(const char *path)
{
	std::FILE *file = std::fopen(path, "r");
	if (!file || std::fscanf(file, "%*s") == EOF)
		fail(std::string("cannot read ") + path);
	std::vector<Sphere> spheres;
	for (Sphere s; std::fscanf(file, "%lf,%lf,%lf,%lf", &s.x, &s.y, &s.z, &s.radius) == 4;)
		spheres.push_back(s);
	std::fclose(file);
	return spheres;
}

// No setting has a default, so that the command line shows them all.
inline const char *word(char **argv, const std::string &name)
{
	for (; *argv; argv++)
		if (std::string(*argv).rfind(name + "=", 0) == 0)
			return *argv + name.size() + 1;
	fail("give " + name + "=VALUE");
}

inline double setting(char **argv, const std::string &name)
{
	return std::atof(word(argv, name));
}

inline std::FILE *create(const char *path)
{
	std::FILE *file = std::fopen(path, "wb");
	if (!file)
		fail(std::string("cannot write ") + path);
	return file;
}

inline void finish(std::FILE *file, const char *path)
{
	if (std::ferror(file) || std::fclose(file) != 0)
		fail(std::string("cannot write ") + path);
}

inline double seconds_now()
{
	const auto since_start = std::chrono::steady_clock::now().time_since_epoch();
	return std::chrono::duration<double>(since_start).count();
}
