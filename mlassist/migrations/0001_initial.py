import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotation', '0001_initial'),
        ('studies', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='ModelSettings',
            fields=[
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='studies.study')),
                ('kind', models.CharField(choices=[('tracker', 'tracker'), ('contrack', 'contrack'), ('easy-first', 'easy-first'), ('pairwise', 'pairwise')], default='tracker', help_text='tracker is the most accurate. The others are baselines from the literature.', max_length=20, verbose_name='kind of model to train')),
                ('retrain_every', models.PositiveIntegerField(default=0, help_text='With 0, training starts only from the Models page.', validators=[django.core.validators.MaxValueValidator(1000000)], verbose_name='train again after this many more accepted chats')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Disagreement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text_key', models.CharField(max_length=32)),
                ('turn', models.PositiveIntegerField()),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('confidence', models.FloatField()),
                ('fault', models.CharField(max_length=10)),
                ('instead', models.CharField(blank=True, max_length=200)),
                ('referents', models.JSONField(default=list)),
                ('revision', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.revision')),
            ],
        ),
        migrations.CreateModel(
            name='Version',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('kind', models.CharField(max_length=20)),
                ('accepted_count', models.PositiveIntegerField()),
                ('archive', models.FileField(blank=True, max_length=200, upload_to='models')),
                ('trained_on', models.PositiveIntegerField(default=0)),
                ('tested_on', models.PositiveIntegerField(default=0)),
                ('curve', models.JSONField(default=list)),
                ('scores', models.JSONField(default=dict)),
                ('rival', models.CharField(blank=True, max_length=100)),
                ('rival_scores', models.JSONField(default=dict)),
                ('verdict', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('job', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='studies.job')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='model_versions', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='CurrentModel',
            fields=[
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='studies.study')),
                ('built_in', models.CharField(blank=True, choices=[('starter', 'Starter'), ('sieve', 'Sieve'), ('none', 'None')], max_length=10)),
                ('fell_back', models.BooleanField(default=False)),
                ('version', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='mlassist.version')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='ScenarioLot',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('scenario_key', models.CharField(max_length=255)),
                ('held_out', models.BooleanField()),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='studies.study')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('study', 'scenario_key'), name='one_lot')],
            },
        ),
        migrations.AddConstraint(
            model_name='version',
            constraint=models.UniqueConstraint(fields=('study', 'number'), name='model_numbers'),
        ),
    ]
