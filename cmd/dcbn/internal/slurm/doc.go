// Package slurm runs tasks as Slurm job arrays. It needs sbatch, squeue,
// scancel and scontrol, and a folder that the nodes share. Whether a task has
// ended is read from that folder, never from Slurm's accounting.
package slurm
